// Keeps one whole release of the site, and answers from it whether or not there is a network. A new release is a new
// service worker with a cache of its own, which the browser starts to use when no page has the old one. Until then,
// it can tell the old worker to answer from the new cache.

export interface Release {
  id: string;
  /** By path. A file that is `lazy` is kept from its first use on, and the others from the start. */
  files: Record<string, { integrity: string; lazy: boolean }>;
}

interface LastingEvent {
  waitUntil(work: Promise<unknown>): void;
}

interface Events {
  install: LastingEvent;
  activate: LastingEvent;
  message: LastingEvent;
  fetch: { request: Request; respondWith(response: Promise<Response>): void };
}

// TypeScript's own description of this scope cannot be used beside that of the DOM.
declare const self: {
  addEventListener<Type extends keyof Events>(type: Type, listener: (event: Events[Type]) => void): void;
  registration: ServiceWorkerRegistration;
  clients: { claim(): Promise<void>; matchAll(options: { includeUncontrolled: true }): Promise<{ url: string }[]> };
};
// build-release.mjs gives this.
declare const RELEASE: Release;

const { scope } = self.registration;
// One origin may hold several copies of the site.
const cacheOf = (id: string) => `affinescript ${scope} ${id}`;
// This cache has one entry: the release that pages are given.
const CHOICE = cacheOf("choice");

async function chosenRelease(): Promise<Release> {
  return (await caches.match(scope, { cacheName: CHOICE }))?.json() ?? RELEASE;
}

async function chooseThisRelease(): Promise<void> {
  await (await caches.open(CHOICE)).put(scope, new Response(JSON.stringify(RELEASE)));
}

/** The integrity check refuses a file of any other release, as a host has while it is being updated. */
async function fileOf({ id, files }: Release, path: string): Promise<Response> {
  const cache = await caches.open(cacheOf(id));
  const kept = await cache.match(scope + path);
  if (kept) return kept;
  const fetched = await fetch(scope + path, { cache: "no-cache", integrity: files[path]?.integrity });
  // Some hosts redirect `page.html` to `page`, and a browser refuses to show a response that remembers a redirect.
  const response = new Response(fetched.body, { headers: fetched.headers });
  await cache.put(scope + path, response.clone());
  return response;
}

async function install(): Promise<void> {
  const paths = Object.entries(RELEASE.files).flatMap(([path, { lazy }]) => (lazy ? [] : [path]));
  await Promise.all(paths.map((path) => fileOf(RELEASE, path)));
}

async function activate(): Promise<void> {
  await chooseThisRelease();
  await self.clients.claim();
  // A release that is on its way has a cache too.
  if (self.registration.installing || self.registration.waiting) return;
  const ours = (await caches.keys()).filter((name) => name.startsWith(cacheOf("")));
  await Promise.all(ours.map((name) => name === CHOICE || name === cacheOf(RELEASE.id) || caches.delete(name)));
}

async function answer(request: Request): Promise<Response> {
  const release = await chosenRelease();
  const asked = request.url.slice(scope.length).replace(/[?#].*/, "");
  const path = [asked, `${asked}index.html`, `${asked}.html`].find((name) => Object.hasOwn(release.files, name));
  return path ? fileOf(release, path) : fetch(request);
}

// The page that asks reloads at once. Any other would go on running the old release, and load parts of the new.
//
// `skipWaiting` would not do: if it is called while a page is loading, Chrome may put off the change for minutes.
async function takeOverIfAlone(): Promise<void> {
  const pages = (await self.clients.matchAll({ includeUncontrolled: true })).filter(({ url }) => url.startsWith(scope));
  if (pages.length !== 1 || (await chosenRelease()).id === RELEASE.id) return;
  await chooseThisRelease();
  new BroadcastChannel(scope).postMessage("new release");
}

self.addEventListener("install", (event) => event.waitUntil(install()));
self.addEventListener("activate", (event) => event.waitUntil(activate()));
self.addEventListener("message", (event) => event.waitUntil(takeOverIfAlone()));
self.addEventListener("fetch", (event) => {
  if (event.request.method === "GET" && event.request.url.startsWith(scope)) event.respondWith(answer(event.request));
});
