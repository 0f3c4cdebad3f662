import { crashed } from "./host.js";
import init from "./scalewright-web.js";

init().catch((/** @type {unknown} */ error) => crashed(String(error)));

// Absent outside HTTPS and localhost. The page then works, only not offline.
navigator.serviceWorker?.register("service-worker.js").catch(() => {});
