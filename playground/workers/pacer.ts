// Slows a program that writes without pause. It never returns to its event loop, so it cannot hear that the relay is
// falling behind, and must judge that by itself.

// In Chromium, receiving a message costs two to three times as much as sending it. Giving the relay a little more than
// that keeps its queue short on fast and slow machines alike, as no fixed rate could.
const RELAY_TIME_PER_SENDING_TIME = 4;
// A burst that the relay can clear in this time is not slowed at all.
const ALLOWED_BACKLOG_MILLISECONDS = 500;

let relayIdleAt = 0;

export function sendPaced(relay: MessagePort, message: unknown): void {
  const before = performance.now();
  relay.postMessage(message);
  const cost = (performance.now() - before) * RELAY_TIME_PER_SENDING_TIME;
  // The cap keeps a pause of the whole machine from being taken for a slow send.
  relayIdleAt = Math.max(relayIdleAt, before) + Math.min(cost, ALLOWED_BACKLOG_MILLISECONDS);
  if (relayIdleAt - before < ALLOWED_BACKLOG_MILLISECONDS) return;
  // Waiting out the whole backlog lets the next writes go in a burst, which is far cheaper than waking the relay for each.
  while (performance.now() < relayIdleAt) {
    // A worker has no way to sleep without shared memory, which needs special headers.
  }
}
