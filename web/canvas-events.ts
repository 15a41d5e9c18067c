// Turns what a user does to a <canvas> into the events that a program's frames take.
import type { CanvasEvent } from "./canvas.js";

const POINTER_EVENTS = ["pointermove", "pointerdown", "pointerup", "pointercancel"] as const;

// The page may show the canvas at another size than its own.
function placeOf(canvas: HTMLCanvasElement, { clientX, clientY }: PointerEvent): { x: number; y: number } {
  const { left, top, width, height } = canvas.getBoundingClientRect();
  return { x: ((clientX - left) * canvas.width) / width, y: ((clientY - top) * canvas.height) / height };
}

// Tab, the function keys and shortcuts stay with the browser, so that a keyboard can always leave the canvas.
function isForProgram({ key, ctrlKey, metaKey, altKey }: KeyboardEvent): boolean {
  return !/^(Tab|F\d+)$/.test(key) && !ctrlKey && !metaKey && !altKey;
}

function watchPointer(canvas: HTMLCanvasElement, send: (event: CanvasEvent) => void, signal?: AbortSignal): void {
  for (const type of POINTER_EVENTS) {
    const listener = (event: PointerEvent) => {
      if (!event.isPrimary) return;
      if (type === "pointerdown") canvas.setPointerCapture(event.pointerId);
      send({ type: type === "pointercancel" ? "pointerup" : type, ...placeOf(canvas, event) });
    };
    canvas.addEventListener(type, listener, { signal });
  }
}

// A key that is released while the focus is elsewhere sends nothing, so losing the focus releases them all.
function watchKeys(canvas: HTMLCanvasElement, send: (event: CanvasEvent) => void, signal?: AbortSignal): void {
  const heldByCode = new Map<string, string>();
  const press = (event: KeyboardEvent) => {
    if (!isForProgram(event)) return;
    event.preventDefault();
    if (heldByCode.has(event.code)) return;
    heldByCode.set(event.code, event.key);
    send({ type: "keydown", key: event.key });
  };
  const release = (code: string) => {
    const key = heldByCode.get(code);
    heldByCode.delete(code);
    if (key !== undefined) send({ type: "keyup", key });
  };
  canvas.addEventListener("keydown", press, { signal });
  canvas.addEventListener("keyup", ({ code }) => release(code), { signal });
  canvas.addEventListener("blur", () => [...heldByCode.keys()].forEach(release), { signal });
}

/**
 * Calls `send` with each pointer and key event on the canvas, until `signal` aborts. It makes the canvas focusable, and
 * keeps a touch on it from scrolling the page. Give the canvas no border or padding, which would shift the places.
 */
export function watchCanvas(canvas: HTMLCanvasElement, send: (event: CanvasEvent) => void, signal?: AbortSignal): void {
  canvas.tabIndex = 0;
  canvas.style.touchAction = "none";
  watchPointer(canvas, send, signal);
  watchKeys(canvas, send, signal);
}
