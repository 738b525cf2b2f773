// The button that opens a side panel or a bubble, and the bubble's teaser.
import type { Labels } from "../labels/lookup.js";
import { button, CLOSE, element, icon } from "./dom.js";
import type { ChatWidgetOptions } from "./options.js";

const SPEECH = "M5 16.5A9 7.5 0 1 1 9 18.7L4 20z";
const CHEVRON = "m6 9 6 6 6-6";
const TEASER_DELAY_MS = 1000;

export class Launcher {
  readonly button = button("ago-chat-widget-launcher");
  readonly #labels: Labels;
  #teaser: HTMLElement | undefined;
  #timer: ReturnType<typeof setTimeout> | undefined;

  constructor(options: ChatWidgetOptions, labels: Labels, toggle: () => void) {
    const isBubble = options.placement === "bubble";
    const image = isBubble ? options.icon : options.logoUrl;
    this.#labels = labels;
    this.button.append(
      image ? element("img", "ago-chat-widget__icon", { src: image, alt: "" }) : icon(SPEECH),
      icon(CHEVRON),
    );
    this.button.onclick = toggle;
    if (isBubble && options.prompt !== false) this.#timer = setTimeout(() => this.#tease(toggle), TEASER_DELAY_MS);
  }

  reflect(isOpen: boolean): void {
    const name = this.#labels.get(isOpen ? "closeChat" : "openChat");
    this.button.ariaLabel = name.replace("{title}", () => this.#labels.get("title"));
    this.button.ariaExpanded = `${isOpen}`;
    if (isOpen) this.dropTeaser();
  }

  dropTeaser(): void {
    clearTimeout(this.#timer);
    this.#teaser?.remove();
  }

  #tease(open: () => void): void {
    if (this.#labels.isLoading) {
      this.#timer = setTimeout(() => this.#tease(open), TEASER_DELAY_MS);
      return;
    }
    const text = button("ago-chat-widget-teaser__text", this.#labels.get("prompt"));
    const dismiss = button("ago-chat-widget-teaser__dismiss sg-icon-button", icon(CLOSE));
    text.dir = "auto";
    text.onclick = open;
    dismiss.ariaLabel = this.#labels.get("dismiss");
    dismiss.onclick = () => {
      this.dropTeaser();
      this.button.focus();
    };
    this.#teaser = element("div", "ago-chat-widget-teaser", {}, text, dismiss);
    this.button.before(this.#teaser);
  }
}
