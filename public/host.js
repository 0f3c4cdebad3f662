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

/**
 * Paints an SVG's paths, circles and text, since the Content-Security-Policy allows no image made from one.
 * @param {string} name
 * @param {string} selector
 */
export function downloadDrawing(name, selector) {
  const SCALE = 3;
  const svg = document.querySelector(selector);
  const pen = document.createElement("canvas").getContext("2d");
  if (!(svg instanceof SVGSVGElement) || !pen) return;
  const { width, height } = svg.viewBox.baseVal;
  Object.assign(pen.canvas, { width: width * SCALE, height: height * SCALE });
  pen.scale(SCALE, SCALE);
  pen.fillStyle = getComputedStyle(svg).backgroundColor;
  pen.fillRect(0, 0, width, height);
  for (const part of svg.querySelectorAll("path, circle, text")) {
    const { fill, stroke, strokeWidth, font } = getComputedStyle(part);
    Object.assign(pen, { fillStyle: fill, strokeStyle: stroke, lineWidth: parseFloat(strokeWidth), font });
    if (part instanceof SVGTextElement) {
      const { x, y } = part.getStartPositionOfChar(0);
      pen.fillText(part.textContent ?? "", x, y);
      continue;
    }
    const shape = new Path2D(part.getAttribute("d") ?? "");
    if (part instanceof SVGCircleElement) shape.arc(part.cx.baseVal.value, part.cy.baseVal.value, part.r.baseVal.value, 0, 2 * Math.PI);
    if (fill !== "none") pen.fill(shape);
    if (stroke !== "none") pen.stroke(shape);
  }
  downloadPicture(name, pen.canvas);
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

const WELCOMED = "scalewright-welcomed";

// A browser that forbids storage throws. The line then shows on each visit.
export function isWelcomed() {
  try {
    return localStorage.getItem(WELCOMED) !== null;
  } catch {
    return false;
  }
}

export function endWelcome() {
  try {
    localStorage.setItem(WELCOMED, "");
  } catch {
    // It is gone for this visit all the same.
  }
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
