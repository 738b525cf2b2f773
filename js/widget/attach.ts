// Brings a loader's frame to life, once the wasm runs.
import { Widget } from "#glue/sago.js";
import CHAT_CSS from "../../style/chat.css";
import { hasAgUi, loadAgUi } from "../client/ag-ui/part.js";
import * as check from "../client/check.js";
import type { Conversation } from "../client/types.js";
import { crash } from "../crash.js";
import { ENGLISH } from "../labels/english.js";
import type { Labels } from "../labels/lookup.js";
import type { Frame } from "../loader/frame.js";
import type { ChatControls, ChatWidgetOptions } from "../loader/options.js";
import type { Panel } from "../loader/panel.js";
import { refineAppearance } from "./appearance.js";
import { attachCollectors } from "./collectors.js";
import { isolateInputEvents } from "./event-isolation.js";
import { Host } from "./host.js";
import { listenToPage, reportCrashes } from "./listeners.js";
import { type Kept, Memory } from "./memory.js";
import { ownClient, replaceSession, sessionFor } from "./own-client.js";
import { preservePastedLinks } from "./paste.js";
import { refinePlacement } from "./placement.js";
import { settingsOf } from "./settings.js";

/** What the loader has made. */
export interface Mount {
  frame: Frame;
  panel: Panel;
  options: ChatWidgetOptions;
  labels: Labels;
  threads: Conversation[];
  storageKey: string;
  /** Aborted when the widget is destroyed. */
  signal: AbortSignal;
  /** `label` is what the visitor is told. */
  onCrash(error: Error, label: string): void;
}

export interface Chat extends ChatControls {
  readonly options: ChatWidgetOptions;
  /** Resumes the last visit. Until then the page may still set the client up. */
  start(): void;
  submit(): void;
  /** Sends text that was entered before the wasm ran, if it is still at the start of the draft. */
  sendEarly(text: string): void;
  /** Applies the theme in `mount.options` again. */
  updateAppearance(): void;
  /** Stops using the frame, but leaves the client working, so that another chat can take over. */
  detach(): void;
  /** Set by `detach`, if the chat had started. */
  handover?: Handover | undefined;
}

/** What a chat passes to the one that replaces it. It does not depend on storage, which may be turned off. */
interface Handover {
  screen: string;
  state: Kept;
  /** The draft's attachments. */
  files: File[];
}

/**
 * Returns the chat or, if a lazy part is missing, a promise after which the caller must call again.
 * The chat takes over the client of `previousChat` and, unless the agent or the anonymous id changes, its conversation.
 */
export function attachWidget(mount: Mount, previousChat?: Chat): Chat | Promise<void> {
  if (crash) throw crash;
  if (mount.options.config?.agUiUrl && !hasAgUi) return loadAgUi();
  const { frame, options, labels } = mount;
  const borrowed = options.client;
  labels.english = ENGLISH;
  const previousOptions = previousChat?.options ?? options;
  const isSameAgent = previousOptions.config?.agent === options.config?.agent;
  const isSameStorage = (previousOptions.persistConversation === false) === (options.persistConversation === false);
  let handover = isSameAgent && isSameStorage ? previousChat?.handover : undefined;
  // The visitor may have left the conversation that an unchanged `conversationId` names.
  const conversationId =
    handover && previousOptions.conversationId === options.conversationId ? undefined : options.conversationId;
  const settings = settingsOf({ ...options, conversationId }, labels);
  const session = sessionFor(options);
  const client = borrowed ?? previousChat?.client ?? ownClient(options, session);
  if (!borrowed && !isSameStorage) replaceSession(client, options, session);
  const memory = new Memory(mount.storageKey, options, session);
  const { agUi } = client.internals().host;
  const needsStorage = !borrowed || !agUi.hasStorage();
  if (needsStorage && options.config?.threadStorage === undefined) agUi.keepIn(memory.storage, mount.storageKey);
  const host = new Host(mount, memory, handover?.state);

  host.adopt(CHAT_CSS);
  frame.stage.replaceChildren();
  frame.panel.prepend(host.announcer.region);
  reportCrashes(mount, memory);
  const widget = new Widget(client.internals().core, host, settings);
  frame.send.remove();
  refineAppearance(mount);
  refinePlacement(mount);
  isolateInputEvents(mount);
  preservePastedLinks(frame.input);
  attachCollectors(mount, client, host, widget);
  listenToPage(mount, client, host, memory, widget);

  let isDetached = false;
  const chat: Chat = {
    options,
    client,
    session,
    get screen() {
      return widget.screen() as Chat["screen"];
    },
    start() {
      const { screen, files = [] } = handover ?? {};
      handover = undefined;
      widget.start();
      if (files.length && options.allowFiles) widget.addFiles(files);
      if (screen && !conversationId) widget.show(screen);
    },
    submit: () => widget.submit(),
    sendEarly(text) {
      if (!frame.draft.startsWith(text)) return;
      frame.draft = frame.draft.slice(text.length);
      widget.send(text, []);
    },
    sendMessage: async (content, files) => widget.send(check.string(content, "content"), check.files(files)),
    stop: () => widget.stop(),
    newConversation: () => widget.newConversation(),
    openConversation: async (id) => widget.open(check.id(id, "id")),
    showScreen: (name) => widget.show(`${name}`),
    refreshThreads: () => widget.refreshThreads().then(() => mount.threads),
    updateAppearance: () => refineAppearance(mount),
    detach() {
      if (isDetached) return;
      isDetached = true;
      const [screen, files] = [widget.screen(), widget.takeFiles()];
      widget.close();
      const state = host.exportState();
      chat.handover = handover ?? (state && { screen, state, files });
      // The caller may be one of the widget's own callbacks, with wasm beneath it on the stack.
      queueMicrotask(() => widget.free());
    },
    destroy() {
      chat.detach();
      if (!borrowed) client.destroy();
    },
  };
  return chat;
}
