// A page's dialog may have a focus trap, which moves focus back whenever it leaves the dialog.
import type { Frame } from "./frame.js";

const stopEvent = (event: Event) => event.stopImmediatePropagation();

/**
 * Returns a function that focuses an element of `frame`. If a trap takes the focus back, it focuses
 * the element again while hiding the focus events from the page. Other pages receive them as usual.
 */
export function bypassFocusTraps({ host, root, panel }: Frame): (element: HTMLElement) => void {
  let isTrapActive = false;
  const hasFocus = () => host.matches(":focus-within") || !!host.shadowRoot?.activeElement;
  const focusElement = (element: HTMLElement) => {
    if (hasFocus()) return element.focus({ preventScroll: true });
    isTrapActive = false;
    element.focus({ preventScroll: true });
    isTrapActive = !hasFocus();
    if (!isTrapActive) return;
    const listeners = new AbortController();
    for (const type of ["focusin", "focusout"]) {
      addEventListener(type, stopEvent, { capture: true, signal: listeners.signal });
    }
    element.focus({ preventScroll: true });
    listeners.abort();
  };
  // The browser then focuses the clicked control. The page receives no event for a move inside the shadow root.
  panel.addEventListener("mousedown", () => hasFocus() || focusElement(panel));
  // `focusin` fires again when the window regains focus, such as after a file chooser.
  root.addEventListener("focusin", (event) => isTrapActive && event.stopPropagation());
  return focusElement;
}
