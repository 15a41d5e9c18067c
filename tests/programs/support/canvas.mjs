// A `canvas` option for `run` that records what is drawn, and plays a script of events.

const METHODS = ["fillRect", "beginPath", "arc", "moveTo", "lineTo", "fill", "stroke", "fillText", "putImageData"];
const FIRST_TIME = 5000;
export const FRAME_MILLISECONDS = 20;

/**
 * `events` maps a frame's number to the events before it. Each of the result's `calls` has the method's `name`, its
 * `operands`, the `frame` (-1 during `main`), and the context's settings at the time, such as `fillStyle`.
 */
export function recordingCanvas({ frames = 30, events = {} } = {}) {
  const calls = [];
  let frame = -1;
  const settings = { canvas: {} };
  const methods = {
    createImageData: (width, height) => ({ width, height, data: new Uint8ClampedArray(4 * width * height) }),
  };
  const context = Object.setPrototypeOf(settings, methods);
  for (const name of METHODS) methods[name] = (...operands) => calls.push({ ...settings, name, operands, frame });
  return {
    calls,
    context,
    nextFrame: async () => (++frame < frames ? FIRST_TIME + frame * FRAME_MILLISECONDS : null),
    takeEvents: () => events[frame] ?? [],
  };
}
