// The first click of two often changes what lies under the pointer. The second would then press something else.

/**
 * Stops the second click of a double click, unless its button is meant to be pressed again and again.
 * @param {MouseEvent} click
 */
export function clickOnce(click) {
  const button = click.target instanceof Element ? click.target.closest("button, summary") : null;
  if (click.detail < 2 || !button || button.hasAttribute("data-repeats")) return;
  click.preventDefault();
  click.stopImmediatePropagation();
}
