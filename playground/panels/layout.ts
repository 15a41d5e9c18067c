// The divider between the panes, and the room that a touch keyboard leaves.
import { element } from "../dom.js";
import { readRecord, updateRecord } from "../storage.js";

const PERCENT = { least: 25, first: 56, most: 75, step: 3 };
// Below this, a phone has room for only the pane that is being typed in.
const CRAMPED_HEIGHT_PIXELS = 480;

function mountDivider(): void {
  const divider = element("divider", HTMLDivElement);
  const panes = element("panes", HTMLDivElement);
  let split = PERCENT.first;

  function move(percent: number): void {
    split = Math.round(Math.min(Math.max(percent, PERCENT.least), PERCENT.most));
    panes.style.setProperty("--split", `${split}%`);
    divider.ariaValueNow = String(split);
  }

  move(Number(readRecord("settings").split) || split);
  divider.onpointerdown = (event) => {
    event.preventDefault();
    divider.setPointerCapture(event.pointerId);
  };
  divider.onpointermove = ({ pointerId, clientX }) => {
    const { left, width } = panes.getBoundingClientRect();
    if (divider.hasPointerCapture(pointerId)) move((100 * (clientX - left)) / width);
  };
  divider.onkeydown = ({ key }) => move(split + ({ ArrowLeft: -PERCENT.step, ArrowRight: PERCENT.step }[key] ?? 0));
  divider.onpointerup = divider.onkeyup = () => updateRecord("settings", { split });
}

// Safari lays its keyboard over the page, and only the visual viewport tells how much is left.
function followViewport(viewport: VisualViewport): void {
  const fit = () => {
    const height = Math.round(viewport.height * viewport.scale);
    document.body.style.setProperty("--visible-height", `${height}px`);
    document.body.classList.toggle("cramped", height < CRAMPED_HEIGHT_PIXELS);
  };
  viewport.addEventListener("resize", fit);
  fit();
}

export function mountLayout(): void {
  mountDivider();
  if (visualViewport) followViewport(visualViewport);
}
