// The panel as a full-screen dialog, for phones.
import { styleSheet } from "../loader/dom.js";
import type { Frame } from "../loader/frame.js";
import { setTopLayer } from "../loader/probe.js";

let sheetsOpen = 0;
let unlockPage: () => void;

/**
 * iOS scrolls a page whose overflow is merely hidden, so the body is fixed at its scroll position.
 * A router may morph or cache the body's `style` attribute, so the rule is in a style sheet.
 */
function lockPage(): () => void {
  const { body } = document;
  const { scrollX: left, scrollY: top } = window;
  const declarations = ["position:fixed", `inset:${-top}px 0 auto`, "overflow:hidden"];
  // An important declaration in a layer overrides every unlayered rule of the page.
  const lock = styleSheet(`@layer{body{${declarations.map((it) => `${it}!important`).join(";")}}}`);
  document.adoptedStyleSheets.push(lock);
  return () => {
    document.adoptedStyleSheets = document.adoptedStyleSheets.filter((sheet) => sheet !== lock);
    if (document.body === body) scrollTo({ left, top, behavior: "instant" });
  };
}

function trapTab(event: KeyboardEvent, { panel, shadow }: Frame): void {
  if (event.key !== "Tab") return;
  const stops = [
    ...panel.querySelectorAll<HTMLElement>("a[href],button,input,select,textarea,summary,[tabindex]"),
  ].filter((stop) => stop.tabIndex >= 0 && !stop.matches(":disabled") && stop.offsetParent);
  if (event.shiftKey) stops.reverse();
  const focused = shadow.activeElement;
  if (focused !== stops.at(-1) && focused !== panel) return;
  event.preventDefault();
  event.stopPropagation();
  stops[0]?.focus();
}

/** Lifts the panel into the top layer, where no transform or z-index of the page reaches. Gives the way back. */
export function enterSheet(frame: Frame): () => void {
  const { panel } = frame;
  const listeners = new AbortController();
  const { signal } = listeners;
  // The keyboard shrinks the visual viewport, and leaves the layout viewport as it was.
  const fit = () => {
    if (!visualViewport || visualViewport.scale > 1) return;
    panel.style.setProperty("--ago-vh", `${visualViewport.height}px`);
    panel.style.setProperty("--sg-top", `${visualViewport.offsetTop}px`);
  };
  fit();
  for (const type of ["resize", "scroll"]) visualViewport?.addEventListener(type, fit, { signal });
  panel.addEventListener("keydown", (event) => trapTab(event, frame), { signal });

  if (sheetsOpen++ === 0) unlockPage = lockPage();
  panel.ariaModal = "true";
  setTopLayer(panel, true);

  return () => {
    listeners.abort();
    panel.ariaModal = null;
    setTopLayer(panel, false);
    if (--sheetsOpen === 0) unlockPage();
  };
}
