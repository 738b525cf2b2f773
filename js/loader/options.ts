// What a page passes to `mountChatWidget`, and what it gets back. docs/embedding.md explains each member.

import type {
  AgoClient,
  AgoConfig,
  Conversation,
  ConversationSession,
  ConversationSessionOptions,
  CreateFormCollectorOptions,
  ToolCallData,
} from "../api.js";
import type { LabelOverrides } from "../labels/lookup.js";
import type { Colors, Theme } from "./theme.js";

export type Placement = "inline" | "left" | "right" | "bubble";
export type Screen = "home" | "chat" | "history";

export interface Welcome {
  message: string;
  mode?: "static" | "streaming";
  /** Milliseconds a word. */
  speed?: number;
  followUpReplies?: string[];
}

export interface Starter {
  label: string;
  message?: string;
}

export interface FeedbackOptions {
  askWhy?: boolean;
  labels?: LabelOverrides;
  onSubmit?(feedback: { messageId: string; rating: string; reasons: string[]; comment: string }): void;
  onError?(error: Error): void;
}

export interface ToolCallFormOptions {
  labels?: LabelOverrides;
  successMessage?: string;
  successUrlLabel?: string;
  userEmail?: string;
  onSubmitted?(submission: {
    toolCallId: string;
    toolName: string;
    mode: "form" | "embed";
    ticket?: { id: string; url?: string };
    values: Record<string, unknown>;
  }): void;
  onError?(error: Error): void;
  onNewConversation?(): void;
}

/** Each answers the call, and rejects if the server does not take the answer. */
export interface ToolCallActions {
  submit(formData: Record<string, unknown>): Promise<void>;
  confirm(): Promise<void>;
  reject(): Promise<void>;
}

/** Runs again each time the call changes. With no element, the widget draws the call itself. */
export type ToolCallRenderer = (call: ToolCallData, actions: ToolCallActions) => Element | null | undefined;

/** One with no `schema` is loaded from the server by its name. */
export type WidgetForm = Partial<CreateFormCollectorOptions> & { name: string };

export interface ChatWidgetOptions {
  client?: AgoClient;
  config?: AgoConfig;
  placement?: Placement;
  conversationId?: string;
  persistConversation?: boolean | ConversationSessionOptions;
  loadThreads?: boolean;
  autoResume?: boolean;

  title?: string;
  subtitle?: string;
  placeholder?: string;
  prompt?: string | false;
  welcomeMessage?: string | Welcome;
  conversationStarters?: Starter[];
  labels?: LabelOverrides;
  language?: string;

  height?: number | string;
  width?: number | string;
  launcher?: boolean;
  defaultOpen?: boolean;
  showHeader?: boolean;
  hideFooter?: boolean;
  logoUrl?: string;
  icon?: string;
  showAgentName?: boolean;
  agentBubble?: boolean;
  bubbleStyle?: "default" | "imessage";
  theme?: Theme;
  colors?: Colors;
  colorScheme?: "light" | "dark" | "auto";
  css?: string;
  mobile?: { breakpoint?: number; trigger?: "tap" | "focus" | "manual" };

  allowFiles?: boolean;
  allowStop?: boolean;
  allowHtml?: boolean;
  imageOrigins?: string[];
  feedback?: boolean | FeedbackOptions;
  toolCallForm?: ToolCallFormOptions;
  /** By tool name. */
  renderToolCall?: Record<string, ToolCallRenderer>;
  forms?: WidgetForm[];
  formSubmittedMessage?: string | ((result: unknown) => string | null | undefined);
  contactUrl?: string;

  onMessageSent?(content: string): void;
  onMessageReceived?(message: { id: string; content: string }): void;
  onFollowUpClick?: ((reply: string) => void) | false;
  onFormSubmitted?(submission: { name: string; values: Record<string, unknown>; result: unknown }): void;
  onFormError?(failure: { name: string; values: Record<string, unknown>; error: string }): void;
  onOpen?(): void;
  onClose?(): void;
  onLoadError?(error: unknown): void;
}

/** The members of the handle that need the wasm. */
export interface ChatControls {
  readonly client: AgoClient;
  readonly session: ConversationSession | undefined;
  readonly screen: Screen | undefined;
  sendMessage(content: string, files?: File[]): Promise<void>;
  stop(): Promise<void>;
  newConversation(): void;
  refreshThreads(): Promise<Conversation[]>;
  showScreen(name: Screen): void;
  openConversation(id: string): Promise<void>;
  destroy(): void;
}

export interface ChatWidgetHandle extends ChatControls {
  /** Reading it starts the load. */
  readonly ready: Promise<void>;
  readonly element: HTMLElement;
  /** One array, changed in place. */
  readonly threads: Conversation[];
  open(): void;
  close(): void;
  toggle(): void;
}
