// A button may remove or hide itself. The browser would then leave a keyboard user with no focus at all.

/**
 * After a button pressed by key has gone, focuses its menu or else the nearest control that is left.
 * @param {MouseEvent} click
 */
export function keepFocus({ target, detail }) {
  if (detail !== 0 || !(target instanceof HTMLButtonElement)) return;
  const controls = [...document.querySelectorAll("button, input, select, textarea, summary")];
  const at = controls.indexOf(target);
  const around = [...controls.slice(at), ...controls.slice(0, at).reverse()];
  const column = target.closest(".editor, .results");
  const nearest = [target.closest("details")?.firstElementChild, ...around.filter((control) => column?.contains(control)), ...around];
  requestAnimationFrame(() => {
    if (document.activeElement !== document.body && document.activeElement?.checkVisibility()) return;
    const heir = nearest.find((control) => control?.matches(":not(:disabled)") && control.checkVisibility());
    if (heir instanceof HTMLElement) heir.focus();
  });
}
