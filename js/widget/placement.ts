// What the loader's panel leaves for later: the modal sheet, a card that grows, a bubble that follows its launcher.
import { element } from "../loader/dom.js";
import type { Mount } from "./attach.js";
import { enterSheet } from "./sheet.js";

const CONTROLS = "a,button,input,select,label,summary";
const GROWTH = { duration: 300, easing: "cubic-bezier(.2,0,0,1)" };

export const allowsMotion = (): boolean => !matchMedia("(prefers-reduced-motion:reduce)").matches;

const isInline = ({ options }: Mount): boolean => (options.placement ?? "inline") === "inline";

/** Lets an inline card fill a phone's screen, unless the page wants to decide that. */
export function grow(mount: Mount): void {
  if (isInline(mount) && mount.options.mobile?.trigger !== "manual") mount.panel.open();
}

export function refinePlacement(mount: Mount): void {
  const { frame, panel, signal } = mount;
  let leaveSheet: (() => void) | undefined;
  const setModal = (isModal: boolean) => {
    if (isModal === !!leaveSheet) return;
    leaveSheet?.();
    leaveSheet = isModal ? enterSheet(frame) : undefined;
    if (isInline(mount)) showGrowth(mount);
  };
  panel.onDraw = () => {
    if (signal.aborted) return;
    if (panel.isOpen) frame.root.removeAttribute("data-unread");
    followLauncher(mount);
    setModal(panel.isSheet && frame.host.isConnected);
  };
  panel.onConnectionChange = () => {
    if (signal.aborted) return;
    setModal(false);
    if (panel.isSheet) panel.focus();
  };
  panel.onDraw();
  addEventListener("resize", () => followLauncher(mount), { signal });
  signal.addEventListener("abort", () => leaveSheet?.());
  if (isInline(mount)) growOnUse(mount);
  // A touch keyboard closes when the text area loses focus, so pressing Send leaves the focus there.
  frame.slots.buttons.onmousedown = (event) => {
    if (frame.shadow.activeElement === frame.input) event.preventDefault();
  };
}

function growOnUse(mount: Mount): void {
  const { frame, options } = mount;
  frame.root.append(element("div", "ago-chat-widget-spacer"));
  frame.input.onfocus = () => grow(mount);
  if (frame.shadow.activeElement === frame.input) grow(mount);
  if ((options.mobile?.trigger ?? "tap") !== "tap") return;
  frame.panel.onclick = (event) => {
    if (!event.composedPath().some((node) => (node as Element).matches?.(CONTROLS))) grow(mount);
  };
}

function showGrowth({ frame, panel }: Mount): void {
  for (const names of [frame.header.classList, frame.header.part]) {
    names.toggle("ago-chat-widget-mobile-bar", panel.isSheet);
  }
  const cardTop = frame.host.getBoundingClientRect().top;
  const from = `0 ${panel.isSheet ? cardTop : -cardTop}px`;
  if (allowsMotion()) frame.panel.animate({ translate: [from, "0 0"], opacity: [0.4, 1] }, GROWTH);
}

/** A page may move the launcher with its own CSS, and the bubble sits on top of it. */
function followLauncher({ frame, panel }: Mount): void {
  const place = panel.isOpen ? panel.launcher?.button.getBoundingClientRect() : undefined;
  if (!place?.width) return;
  // The root is an empty box in the bottom right corner of the viewport.
  const corner = frame.root.getBoundingClientRect();
  frame.panel.style.setProperty("--sg-bottom", `${corner.bottom - place.top + 6}px`);
  frame.panel.style.setProperty("--sg-right", `${corner.right - place.right}px`);
}
