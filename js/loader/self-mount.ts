// The script tag that mounts a widget from its own `data-*` attributes.
import { optionsFrom } from "./attributes.js";
import { hasBackend, type MountChatWidget } from "./mount.js";
import type { ChatWidgetHandle } from "./options.js";

export interface SelfMounting {
  mountChatWidget: MountChatWidget;
  /** The widget of the latest tag that mounted one. */
  widget?: ChatWidgetHandle;
}

export function selfMount(tag: HTMLScriptElement, sago: SelfMounting): void {
  const options = optionsFrom(tag);
  if (!hasBackend(options)) return;
  const { target } = tag.dataset;
  const start = () => {
    const widget = sago.mountChatWidget(target ?? "body", { placement: target ? "inline" : "bubble", ...options });
    sago.widget = widget;
    keepOnPage(widget, target ?? "body");
  };
  if (document.readyState === "loading") document.addEventListener("DOMContentLoaded", start, { once: true });
  else start();
}

/** Turbo, htmx and the like swap or morph the body, and may not run the tag again. */
function keepOnPage({ element }: ChatWidgetHandle, selector: string): void {
  const watch = () => {
    observer.disconnect();
    for (const node of [document.documentElement, document.body, element.parentNode]) {
      if (node) observer.observe(node, { childList: true });
    }
  };
  const observer = new MutationObserver(() => {
    // A destroyed widget is empty.
    if (!element.shadowRoot?.firstChild) return observer.disconnect();
    if (!element.isConnected) document.querySelector(selector)?.append(element);
    watch();
  });
  watch();
}
