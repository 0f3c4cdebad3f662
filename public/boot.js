import { clickOnce } from "./clicks.js";
import { keepFocus } from "./focus.js";
import { crashed } from "./host.js";
import init from "./scalewright-web.js";
import { setCurrent } from "./store.js";

document.addEventListener("click", clickOnce, { capture: true });
document.addEventListener("click", keepFocus, { capture: true });

// A design that crashes the page as it opens would do so on every reload.
document.getElementById("crash-escape")?.addEventListener("click", () => {
  setCurrent("");
  location.reload();
});

// The service worker fetches the whole release, and would take the line from the first chart.
// It is absent outside HTTPS and localhost. The page then works, only not offline.
init()
  .catch((/** @type {unknown} */ error) => crashed(String(error)))
  .then(() => navigator.serviceWorker?.register("service-worker.js"))
  .catch(() => {});

// Held for as long as the page is open. The service worker keeps the cache of that name until then.
const cache = `scalewright ${new URL("./", import.meta.url)} @RELEASE@`;
navigator.locks?.request(cache, { mode: "shared" }, () => new Promise(() => {})).catch(() => {});
