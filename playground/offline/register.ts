// Has the browser keep the site for use offline, and moves a page on to a new release while that disturbs nobody.

// On a first visit, the download of the whole site must not compete with what the page needs for its first run.
const HEAD_START_MILLISECONDS = 3000;

let isTouched = false;

function offerToSwitch({ active, waiting }: ServiceWorkerRegistration): void {
  if (active && !isTouched) waiting?.postMessage("take over");
}

async function register(): Promise<void> {
  // A broadcast also reaches the pages that are only kept for the Back button, and the browser then drops them.
  new BroadcastChannel(new URL("./", import.meta.url).href).onmessage = () => location.reload();
  if (!navigator.serviceWorker.controller) await new Promise((resolve) => setTimeout(resolve, HEAD_START_MILLISECONDS));
  const registration = await navigator.serviceWorker.register(new URL("./service.worker.js", import.meta.url));
  const watchInstalling = () =>
    registration.installing?.addEventListener("statechange", () => offerToSwitch(registration));
  registration.addEventListener("updatefound", watchInstalling);
  watchInstalling();
  offerToSwitch(registration);
  await registration.update();
}

for (const type of ["keydown", "pointerdown", "drop"])
  addEventListener(type, () => (isTouched = true), { capture: true });

// This fails without HTTPS, in some private windows, and when looking for a release offline. The page works anyway.
register().catch(() => {});
