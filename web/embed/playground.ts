// "Open in playground".

import { make } from "../dom.js";
import { encodeShare } from "../share.js";

export const playground: { url: URL | null } = { url: null };

const NAME = "Open in playground";

/** The address holds the program, so it is only worked out when the reader is about to use it. */
export function playgroundLink(
  program: () => { source: string; stdin: string },
  onFailure: (error: unknown) => void,
): HTMLAnchorElement {
  const update = async () => {
    const { source, stdin } = program();
    link.href = new URL(await encodeShare({ files: { "main.affine": source }, stdin }), playground.url ?? "").href;
  };
  // A failure is reported when the link is followed.
  const prepare = () => update().catch(() => {});
  const onclick = (event: MouseEvent) => {
    if (event.ctrlKey || event.metaKey || event.shiftKey) return;
    event.preventDefault();
    update().then(() => open(link.href, "_blank", "noopener"), onFailure);
  };
  const link = make(
    "a",
    { target: "_blank", ariaLabel: NAME, onpointerenter: prepare, onfocus: prepare, onclick },
    NAME,
  );
  return link;
}
