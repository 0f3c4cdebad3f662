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
    // An open page holds a lock in the name of its release, whose worker it may yet need.
    const { held = [] } = await navigator.locks.query();
    const kept = [CACHE, ...held.map((lock) => lock.name)];
    const older = (await caches.keys()).filter((name) => name.startsWith(PREFIX) && !kept.includes(name));
    await Promise.all(older.map((name) => caches.delete(name)));
    await worker.clients.claim();
  };
  event.waitUntil(dropOlder());
});

/** @param {Request} request */
async function answer(request) {
  // Only a worker's files are asked of an older release, and their names are in no other.
  const scope = /\/\d+-[^/]*worker[^/]*$/.test(request.url) ? {} : { cacheName: CACHE };
  return (await caches.match(request, { ...scope, ignoreSearch: true })) ?? fetch(request);
}

worker.addEventListener("fetch", (event) => event.respondWith(answer(event.request)));
