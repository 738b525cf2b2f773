// Keeps the page's listeners from cancelling scrolling and typing that belong to the widget.
import type { Mount } from "./attach.js";

const isScrollable = (overflow: string) => overflow === "auto" || overflow === "scroll";

/** Whether `element` handles the scroll itself, instead of passing it on to the page. */
function consumesScroll(element: Element, event: Event): boolean {
  const { deltaX = 0, deltaY = 0 } = event as Partial<WheelEvent>;
  const { overflowX, overflowY, overscrollBehaviorY } = getComputedStyle(element);
  if (Math.abs(deltaX) > Math.abs(deltaY)) return isScrollable(overflowX) && element.scrollWidth > element.clientWidth;
  if (!isScrollable(overflowY)) return false;
  if (overscrollBehaviorY === "contain") return true;
  const maxScrollTop = element.scrollHeight - element.clientHeight;
  // A touch event has no delta, so it counts in both directions. `scrollTop` may be fractional.
  return (deltaY <= 0 && element.scrollTop >= 1) || (deltaY >= 0 && element.scrollTop <= maxScrollTop - 1);
}

export function isolateInputEvents({ frame: { root, shadow }, signal }: Mount): void {
  // A smooth-scrolling library cancels these events on the document, and scrolls the page instead.
  const isolateScroll = (event: Event) => {
    const path = event.composedPath() as Element[];
    const ancestors = path.slice(0, path.indexOf(root)).filter((node) => node.localName);
    if (ancestors.some((element) => consumesScroll(element, event))) event.stopPropagation();
  };
  for (const type of ["wheel", "touchmove"]) root.addEventListener(type, isolateScroll, { passive: true });

  // The frame stops key events from bubbling. This stops characters before the document's capture listeners too.
  const isolateCharacter = (event: KeyboardEvent) => {
    const isCharacter = event.key?.length === 1 && !event.ctrlKey && !event.metaKey;
    if (isCharacter && shadow.activeElement?.matches("input,textarea")) event.stopPropagation();
  };
  for (const type of ["keydown", "keypress", "keyup"] as const) {
    addEventListener(type, isolateCharacter, { capture: true, signal });
  }
}
