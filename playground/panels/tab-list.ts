// The behaviour that every row of tabs shares: one stop for Tab, and arrows to move within it.

export function selectTab(list: HTMLElement, selected: Element | undefined): void {
  for (const tab of list.querySelectorAll("button")) {
    tab.ariaSelected = String(tab === selected);
    tab.tabIndex = tab === selected ? 0 : -1;
  }
  if (list.scrollWidth > list.clientWidth) selected?.scrollIntoView({ block: "nearest", inline: "nearest" });
}

export function moveByArrows(list: HTMLElement): void {
  list.addEventListener("keydown", (event) => {
    const tabs = [...list.querySelectorAll("button")];
    const index = tabs.indexOf(event.target as HTMLButtonElement);
    const next = { ArrowLeft: index - 1, ArrowRight: (index + 1) % tabs.length, Home: 0, End: -1 }[event.key];
    if (next === undefined) return;
    event.preventDefault();
    tabs.at(next)?.focus();
    tabs.at(next)?.click();
  });
}
