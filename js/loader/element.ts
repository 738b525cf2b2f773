// `<sago-chat>`: the widget as a custom element, for React, Vue and the rest.
import { optionsFrom } from "./attributes.js";
import { hasBackend, type MountChatWidget, type UpdatableHandle } from "./mount.js";
import { bindToLatest, diffConfig, serializeStructure } from "./option-changes.js";
import type { ChatWidgetHandle, ChatWidgetOptions } from "./options.js";

export interface SagoChatElement extends HTMLElement {
  /** Beats the attributes. */
  options: Partial<ChatWidgetOptions> | undefined;
  /** Set while the element is on the page. */
  readonly widget: ChatWidgetHandle | undefined;
}

const BUSY_POLL_MS = 250;

export function defineElement(mountChatWidget: MountChatWidget): void {
  if (typeof customElements === "undefined" || customElements.get("sago-chat")) return;

  class SagoChat extends HTMLElement implements SagoChatElement {
    #widget: UpdatableHandle | undefined;
    #propertyOptions: Partial<ChatWidgetOptions> | undefined;
    /** The attributes and the `options` property, merged. */
    #latestOptions: ChatWidgetOptions = {};
    /** A copy of `#latestOptions`, which is not affected when the page mutates its own objects. */
    #snapshot: ChatWidgetOptions = {};
    /** `serializeStructure` of the options that the widget's view was built from. */
    #structure = "";
    #timer: ReturnType<typeof setTimeout> | undefined;

    constructor() {
      super();
      new MutationObserver(() => this.#update()).observe(this, { attributes: true });
      // A value set before the element was defined hides the accessor.
      this.#propertyOptions = this.options;
      Reflect.deleteProperty(this, "options");
    }

    get options() {
      return this.#propertyOptions;
    }

    set options(options) {
      this.#propertyOptions = options;
      this.#scheduleUpdate();
    }

    get widget() {
      if (!this.#widget) this.#update();
      return this.#widget;
    }

    connectedCallback() {
      this.#scheduleUpdate();
    }

    disconnectedCallback() {
      this.#scheduleUpdate();
    }

    /** Frameworks set properties after attaching, and move an element by removing it first. */
    #scheduleUpdate() {
      queueMicrotask(() => this.#update());
    }

    #update() {
      const attributeOptions = optionsFrom(this);
      const config = { ...attributeOptions.config, ...this.#propertyOptions?.config };
      this.#latestOptions = { ...attributeOptions, ...this.#propertyOptions, config };
      const previous = this.#snapshot;
      const options = bindToLatest(() => this.#latestOptions);
      const { baseUrl, agUiUrl, ...configChanges } = diffConfig(previous.config, options.config);
      const isSameBackend = baseUrl === undefined && agUiUrl === undefined && options.client === previous.client;
      const shouldMount = this.isConnected && hasBackend(options);
      this.#snapshot = options;
      clearTimeout(this.#timer);

      // The client decides whether a new token means a new visitor, and clears the previous one's data.
      if (Object.keys(configChanges).length) this.#widget?.client.updateConfig(configChanges);
      if (shouldMount && isSameBackend && this.#updateWidget(options)) return;
      this.#widget?.destroy();
      this.#widget = undefined;
      this.#structure = serializeStructure(options);
      if (shouldMount) this.#widget = mountChatWidget(this, { ...options }) as UpdatableHandle;
    }

    /** Returns false if there is no working widget to update. */
    #updateWidget(options: ChatWidgetOptions): boolean | undefined {
      const structure = serializeStructure(options);
      // A new view cannot rejoin an AG-UI run, so it waits for the run to end.
      if (structure !== this.#structure && options.config?.agUiUrl && this.#widget?.client.isGenerating()) {
        this.#timer = setTimeout(() => this.#update(), BUSY_POLL_MS);
        return true;
      }
      const needsNewView = structure !== this.#structure;
      this.#structure = structure;
      return this.#widget?.updateOptions({ ...options }, needsNewView);
    }
  }
  customElements.define("sago-chat", SagoChat);
}
