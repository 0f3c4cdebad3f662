// The few things that the app asks of the browser which are shorter to say here than in Rust.

/** @param {string} cause */
export function crashed(cause) {
  const banner = document.getElementById("crash");
  // One panic sets off others. The first is the cause.
  if (!banner?.hidden) return;
  banner.hidden = false;
  document.getElementById("crash-cause")?.replaceChildren(cause);
  document.querySelector("dialog")?.close();
  document.querySelector(".app")?.setAttribute("inert", "");
}

/**
 * @param {string} name
 * @param {Uint8Array<ArrayBuffer> | Blob} content
 */
export function download(name, content) {
  const href = URL.createObjectURL(new Blob([content]));
  Object.assign(document.createElement("a"), { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

/**
 * @param {string} name
 * @param {HTMLCanvasElement} canvas
 */
export function downloadPicture(name, canvas) {
  canvas.toBlob((picture) => picture && download(name, picture));
}

/** @param {string} text */
export async function copy(text) {
  await navigator.clipboard.writeText(text);
}

/**
 * Once the page has caught up, unfolds and focuses the first element that one of the selectors finds.
 * @param {string[]} selectors
 * @param {number} frames How much longer to wait for a card that is drawn only in view.
 */
export function reveal(selectors, frames = 30) {
  requestAnimationFrame(() => {
    const target = selectors.map((selector) => document.querySelector(selector)).find(Boolean);
    if (!(target instanceof HTMLElement)) return;
    for (let fold = target.closest("details"); fold; fold = fold.parentElement?.closest("details") ?? null) fold.open = true;
    target.focus({ preventScroll: true });
    target.scrollIntoView({ block: "nearest" });
    if (target.matches(".unseen") && frames > 0) reveal(selectors, frames - 1);
  });
}

/**
 * Once the page has caught up, brings an element to the top of what scrolls, and marks it.
 * @param {string} selector
 */
export function scrollTo(selector) {
  requestAnimationFrame(() => {
    const target = document.querySelector(selector);
    target?.scrollIntoView({ block: "start" });
    target?.classList.add("sought");
  });
}

// A browser that forbids storage throws. A preference then lasts for one visit.

/** @param {string} name */
export function preference(name) {
  try {
    return localStorage.getItem(`scalewright-${name}`);
  } catch {
    return null;
  }
}

/**
 * @param {string} name
 * @param {string} value
 */
export function setPreference(name, value) {
  try {
    localStorage.setItem(`scalewright-${name}`, value);
  } catch {
    // The page has it in memory all the same.
  }
}

/** @param {string} text */
export function blobOf(text) {
  return new Blob([text]);
}

// Asking is slow enough to show in the time of an edit.
const VIEWER_ZONE = Intl.DateTimeFormat().resolvedOptions().timeZone;

export function viewerZone() {
  return VIEWER_ZONE;
}

/** @type {WeakMap<Element, (isInView: boolean) => void>} */
const watchers = new WeakMap();
const NEAR = /** @type {IntersectionObserverInit} */ ({ rootMargin: "400px", scrollMargin: "400px" });
const observer = new IntersectionObserver((entries) => entries.forEach((entry) => watchers.get(entry.target)?.(entry.isIntersecting)), NEAR);

/**
 * Says each time that an element comes near the view or leaves it.
 * @param {Element} element
 * @param {(isInView: boolean) => void} listener
 */
export function watchView(element, listener) {
  watchers.set(element, listener);
  observer.observe(element);
}
