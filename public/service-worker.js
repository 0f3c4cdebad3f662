// Keeps one whole release for offline use. scripts/build fills in the two placeholders.
const worker = /** @type {ServiceWorkerGlobalScope} */ (/** @type {unknown} */ (self));

// Other copies of the site may share this origin, so a cache is named for its own.
const PREFIX = `scalewright ${worker.registration.scope} `;
const CACHE = `${PREFIX}@RELEASE@`;
const FILES = ["./", ..."@FILES@".split(" ")];

worker.addEventListener("install", (event) => {
  const fresh = FILES.map((file) => new Request(file, { cache: "reload" }));
  event.waitUntil(caches.open(CACHE).then((cache) => cache.addAll(fresh)).then(() => worker.skipWaiting()));
});

worker.addEventListener("activate", (event) => {
  const dropOlder = async () => {
    const older = (await caches.keys()).filter((name) => name.startsWith(PREFIX) && name !== CACHE);
    await Promise.all(older.map((name) => caches.delete(name)));
    await worker.clients.claim();
  };
  event.waitUntil(dropOlder());
});

worker.addEventListener("fetch", (event) => {
  const cached = caches.match(event.request, { cacheName: CACHE, ignoreSearch: true });
  event.respondWith(cached.then((response) => response ?? fetch(event.request)));
});
