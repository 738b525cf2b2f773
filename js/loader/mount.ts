// `mountChatWidget`: draws the frame and returns the handle at once. It holds no chat logic.

import type { Conversation } from "../api.js";
import { type ImportLanguages, Labels } from "../labels/lookup.js";
import type { Chat, Mount } from "../widget/attach.js";
import { Connection, type Source } from "./connection.js";
import { guarded } from "./dom.js";
import { earlyClient } from "./early-client.js";
import { showFailure } from "./failure.js";
import { Frame } from "./frame.js";
import type { ChatWidgetHandle, ChatWidgetOptions } from "./options.js";
import { Panel } from "./panel.js";
import { claimPlace, hasUnfinishedTurn, type Mounted, mountedWidgets } from "./registry.js";
import { applyTheme } from "./theme.js";

export type MountChatWidget = (target: Element | string, options: ChatWidgetOptions) => ChatWidgetHandle;

/** The handle, with the member that only `<sago-chat>` uses. */
export interface UpdatableHandle extends ChatWidgetHandle {
  /** Keeps the client, the open state and the conversation. Returns false if the widget was destroyed or has crashed. */
  updateOptions(options: ChatWidgetOptions, needsNewView: boolean): boolean;
}

/** The elements built from one set of options. The handle and the client outlive it. */
interface View extends Mount {
  remove(): void;
}

const PLACEMENTS = ["inline", "left", "right", "bubble"];

export function hasBackend({ client, config }: ChatWidgetOptions = {}): boolean {
  return !!client || [config?.baseUrl, config?.agUiUrl].some((url) => typeof url === "string" && url.trim());
}

function check(options: ChatWidgetOptions | undefined): void {
  if (!hasBackend(options)) {
    const error = new Error("Sago needs `client`, `config.baseUrl` or `config.agUiUrl`.");
    throw Object.assign(error, { name: "AgoError", code: "config_missing_base_url" });
  }
  if (!PLACEMENTS.includes(options?.placement ?? "inline")) {
    throw new Error(`Sago: \`placement\` must be one of ${PLACEMENTS.join(", ")}.`);
  }
}

export function mount(
  source: Source,
  importLanguages: ImportLanguages,
  target: Element | string,
  initialOptions: ChatWidgetOptions,
): ChatWidgetHandle {
  const parent = typeof target === "string" ? document.querySelector(target) : target;
  if (!parent) throw new Error(`Sago: no element matches the target ${target}.`);
  check(initialOptions);

  const threads: Conversation[] = [];
  const connection = new Connection(connect, (error) => report(error, "loadFailed", () => connection.load()));
  const standIn = earlyClient(connection, noticeSignOut);
  const identity: Record<string, unknown> = { ...initialOptions.config };
  let view = createView(parent, initialOptions);

  function createView(parent: Element, options: ChatWidgetOptions): View {
    const lifetime = new AbortController();
    const { signal } = lifetime;
    const storageKey = claimPlace(parent, options);
    const labels = new Labels(options);
    labels.load(
      options.language ?? (parent.closest("[lang]") ?? document.documentElement).getAttribute("lang") ?? "",
      importLanguages,
    );
    const frame = new Frame(options.placement ?? "inline", options, labels, submit);
    parent.append(frame.host);
    const panel = new Panel(frame, options, labels, signal, () => connection.isWanted || connection.load());
    const wasOnPage = parent.isConnected;
    const registration: Mounted = {
      storageKey,
      givesWayTo: (next) => next === frame.host.parentNode || (wasOnPage && !frame.host.isConnected),
      destroy,
    };
    mountedWidgets().add(registration);
    const remove = () => {
      lifetime.abort();
      panel.launcher?.dropTeaser();
      frame.shadow.replaceChildren();
      frame.host.remove();
      mountedWidgets().delete(registration);
    };
    return { frame, panel, options, labels, threads, storageKey, signal, onCrash: report, remove };
  }

  function loadIfNeeded(): void {
    const isVisible = (view.options.placement ?? "inline") === "inline" || view.panel.isOpen;
    if (connection.isWanted || isVisible || hasUnfinishedTurn(view.storageKey)) connection.load();
  }

  function connect(previousChat: Chat | undefined): Chat | Promise<unknown> {
    view.frame.stage.replaceChildren();
    const runtime = source();
    // A failure waits for the labels too, so that it is reported in the visitor's language.
    if ("then" in runtime) return runtime.finally(() => view.labels.ready);
    return view.labels.isLoading ? view.labels.ready : runtime.attachWidget(view, previousChat);
  }

  function updateOptions(options: ChatWidgetOptions, needsNewView: boolean): boolean {
    if (connection.isClosed) return false;
    check(options);
    const { frame, panel } = view;
    if (!needsNewView) {
      // The panel and the chat read their callbacks from this object.
      for (const key of Object.keys(view.options)) Reflect.deleteProperty(view.options, key);
      applyTheme(frame.host, frame.root, Object.assign(view.options, options));
      connection.chat?.updateAppearance();
      return true;
    }
    const hadFocus = frame.panel.contains(frame.shadow.activeElement);
    connection.detach();
    view.remove();
    view = createView(parent as Element, options);
    view.frame.draft = frame.draft;
    view.frame.setAside = frame.setAside;
    view.panel.copyOpenState(panel);
    if (hadFocus) view.panel.focus();
    loadIfNeeded();
    return true;
  }

  function destroy(): void {
    connection.close()?.destroy();
    view.remove();
  }

  function report(error: unknown, label: string, retry?: () => void): void {
    const { frame, labels, options } = view;
    // With no way to try again, the wasm is gone for good.
    if (!retry) connection.close();
    showFailure(frame, labels, label, options.contactUrl, retry);
    frame.host.dispatchEvent(new CustomEvent("sago-error", { detail: error, bubbles: true }));
    guarded(() => (options.onLoadError ?? console.error)(error));
  }

  /** Text entered before the wasm is ready stays in the box until it can be sent. */
  function submit(): void {
    const text = view.frame.draft;
    if (connection.chat) connection.chat.submit();
    else if (text.trim()) {
      view.frame.send.ariaBusy = "true";
      connection.request((chat) => chat.sendEarly(text)).catch(nothing);
    }
  }

  /** What a visitor leaves behind is cleared at once, even under a launcher that nobody has opened. */
  function noticeSignOut(changes: { userJwt?: unknown; userEmail?: unknown }): void {
    for (const key of ["userJwt", "userEmail"] as const) {
      const [before, after] = [identity[key], changes[key]];
      if (after === undefined) continue;
      identity[key] = after;
      if (!before || before === after) continue;
      view.frame.setAside += view.frame.draft;
      view.frame.draft = "";
      connection.load();
    }
  }

  loadIfNeeded();

  // The widget shows a failure, so these calls need not throw it.
  const shown = (call: (chat: Chat) => unknown) => connection.request(call).then(nothing, nothing);
  // Reading `ready` or `session` starts the load. As inherited members, they are passed over by code that logs or copies the handle.
  const inherited: Pick<UpdatableHandle, "ready" | "session" | "updateOptions"> = {
    updateOptions,
    get ready() {
      return connection.request((chat) => chat.start());
    },
    get session() {
      const { persistConversation, placement } = view.options;
      return (persistConversation ?? placement === "bubble") ? connection.now("`session`").session : undefined;
    },
  };
  const handle: Omit<ChatWidgetHandle, keyof typeof inherited> = {
    get element() {
      return view.frame.host;
    },
    threads,
    get client() {
      return connection.client ?? view.options.client ?? standIn;
    },
    get screen() {
      return view.options.placement === "bubble" ? (connection.chat?.screen ?? "home") : undefined;
    },
    sendMessage: (content, files) => shown((chat) => chat.sendMessage(content, files)),
    stop: async () => (connection.isWanted ? shown((chat) => chat.stop()) : undefined),
    newConversation: () => void shown((chat) => chat.newConversation()),
    openConversation: (id) => shown((chat) => chat.openConversation(id)),
    refreshThreads: () => shown((chat) => chat.refreshThreads()).then(() => threads),
    showScreen: (name) => connection.whenLoaded((chat) => chat.showScreen(name)),
    open: () => view.panel.open(),
    close: () => view.panel.close(),
    toggle: () => view.panel.toggle(),
    destroy,
  };
  return Object.setPrototypeOf(handle, inherited);
}

function nothing(): void {}
