// The panel as it stands before any wasm: a header, an empty stage and a composer that takes typing.
// Leptos later fills the slots around the same text area, so focus, caret and IME survive.
import FRAME_CSS from "../../style/frame.css";
import type { Labels } from "../labels/lookup.js";
import { button, CLOSE, element, icon, setAttributes, styleSheet } from "./dom.js";
import type { ChatWidgetOptions, Placement } from "./options.js";
import { createProbe } from "./probe.js";
import { applyTheme } from "./theme.js";

let frameSheet: CSSStyleSheet | undefined;

/** A keyboard on such a device has no Shift+Enter. */
const TOUCH_ONLY = "(pointer: coarse) and (hover: none)";

const slot = (...children: Node[]) => element("div", "sg-slot", {}, ...children);

export class Frame {
  /** The child is not rendered. It keeps a page's `div:empty` rule from matching the host. */
  readonly host = element("div", "ago-chat-widget", {}, document.createElement("span"));
  readonly shadow = this.host.attachShadow({ mode: "open" });
  readonly root = element("div", "sg-root");
  readonly probe = createProbe();
  readonly panel: HTMLElement;
  readonly header: HTMLElement;
  readonly title = element("span", "ago-chat-widget__title", { dir: "auto" });
  readonly close = button("ago-chat-widget__close sg-icon-button", icon(CLOSE));
  readonly stage = element("div", "ago-chat-widget__stage");
  readonly composer: HTMLElement;
  readonly box: HTMLElement;
  readonly input = element("textarea", "ago-chat-input__text", { rows: "1", dir: "auto" });
  readonly send = button("ago-chat-input__send", icon("M12 19V5M6 11l6-6 6 6"));
  readonly slots = {
    back: slot(),
    actions: element("div", "sg-actions"),
    tray: slot(),
    attach: slot(),
    buttons: slot(this.send),
    footer: slot(),
  };
  /** The draft from before an early change of identity. The wasm puts it back if the visitor is the same. */
  setAside = "";
  /** Holds a hidden copy of the draft, which gives the text area its height with no measuring. */
  readonly #sizer = element("div", "sg-sizer", {}, this.input);

  constructor(placement: Placement, options: ChatWidgetOptions, labels: Labels, onSubmit: () => void) {
    const { slots, input, root } = this;
    const isBubble = placement === "bubble";
    const logo = options.logoUrl && element("img", "ago-chat-widget__logo", { src: options.logoUrl, alt: "" });
    const headerParts = [slots.back, logo, this.title, slots.actions, this.close];
    this.header = element("div", "ago-chat-widget__header", {}, ...headerParts);
    this.box = element("div", "ago-chat-input__box", {}, this.#sizer, slots.attach, slots.buttons);
    this.composer = element("div", "ago-chat-input", {}, slots.tray, this.box);
    const names = `ago-chat-widget-panel${isBubble ? " ago-chat-widget-bubble" : ""}`;
    this.panel = element("div", names, { tabindex: "-1" }, this.header, this.stage, this.composer, slots.footer);

    this.host.dataset.placement = root.dataset.placement = placement;
    root.toggleAttribute("data-headless", options.showHeader === false);
    root.append(this.panel);
    applyTheme(this.host, root, options);
    frameSheet ??= styleSheet(FRAME_CSS);
    this.shadow.adoptedStyleSheets = [frameSheet, styleSheet(options.css ?? "")];
    this.shadow.append(root, this.probe);

    const relabel = () => {
      const hint = labels.get(isBubble ? "askQuestion" : "placeholder");
      setAttributes(root, { lang: labels.language, dir: labels.dir });
      this.title.textContent = this.panel.ariaLabel = labels.get("title");
      setAttributes(input, { placeholder: hint, "aria-label": hint || labels.get("askQuestion") });
      this.close.ariaLabel = labels.get(isBubble ? "close" : "closePanel");
      this.send.ariaLabel = labels.get("send");
    };
    relabel();
    if (labels.isLoading) labels.ready.then(relabel);

    this.send.onclick = onSubmit;
    input.oninput = () => {
      // This much fills the tallest box.
      this.#sizer.dataset.draft = input.value.slice(0, 4000);
    };
    const touchOnly = matchMedia(TOUCH_ONLY);
    const labelEnterKey = () => {
      input.enterKeyHint = touchOnly.matches ? "enter" : "send";
    };
    labelEnterKey();
    input.addEventListener("focus", labelEnterKey);
    input.onkeydown = (event) => {
      const insertsNewline = event.shiftKey || (touchOnly.matches && !event.ctrlKey && !event.metaKey);
      if (event.key !== "Enter" || insertsNewline || isComposing(event)) return;
      event.preventDefault();
      onSubmit();
    };
    // The page sees our host element as the target, so its shortcuts cannot tell that someone is typing.
    for (const type of ["keydown", "keypress", "keyup", "paste"]) {
      root.addEventListener(type, (event) => {
        const { key } = event as KeyboardEvent;
        if (key !== "Tab" && key !== "Escape") event.stopPropagation();
      });
    }
  }

  get draft(): string {
    return this.input.value;
  }

  set draft(text: string) {
    this.input.value = text;
    this.input.dispatchEvent(new InputEvent("input"));
  }
}

/** Safari ends the composition before the key event that confirms it, which it marks with 229. */
export function isComposing(event: KeyboardEvent): boolean {
  return event.isComposing || event.keyCode === 229;
}
