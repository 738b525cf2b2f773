// The values that callers get and give.

export type MessageStatus = "TODO" | "IN_PROGRESS" | "DONE" | "ERROR" | "CANCELED" | "WAITING_CLIENT";

export interface AgoMessage {
  id: string;
  conversationId: string;
  content: string;
  role: "user" | "assistant";
  status: MessageStatus;
  createdAt: Date;
  agent?: AgoAgent;
  sources?: AgoSource[];
  toolCalls?: ToolCallData[];
  followUpReplies?: string[];
  attachments?: AgoAttachment[];
  /** The model reads it; a UI does not show it. */
  hidden?: boolean;
  /** The visitor's latest rating, on an answer of a loaded conversation. */
  feedback?: FeedbackDetails & { rating: FeedbackRating };
}

export interface AgoAgent {
  id: string;
  name: string;
  displayName?: string;
}

export interface AgoSource {
  id: string;
  title: string;
  url?: string;
}

export interface AgoAttachment {
  id: string;
  name: string;
  contentType?: string;
  fileSize?: number;
  url?: string;
  /** The server found a raster image in the bytes. */
  isSafeImage?: boolean;
}

export interface Conversation {
  id: string;
  title: string;
  lastMessageDate: Date;
  messages?: AgoMessage[];
}

export interface LoadedConversation extends Conversation {
  /** A widget had it open already, and has heard from another tab. */
  refreshed?: true;
}

/** One page of threads: an array that also has the page's fields. */
export type ConversationList = Conversation[] & { data: Conversation[]; hasMore: boolean; total: number };

export interface StopMessageResult {
  status: "stopping" | "not_running" | "not_supported";
  messageStatus?: MessageStatus;
}

export type ToolCallType =
  | "form"
  | "confirmation_input"
  | "status_message"
  | "progress_indicator"
  | "client_function"
  | "reasoning"
  | "mcp_ui_resource";

export interface ToolCallData {
  id: string;
  type: ToolCallType;
  status: string;
  toolName: string;
  toolDisplayName?: string;
  message?: string;
  data?: Record<string, unknown>;
  formSchema?: FormSchema;
  functionName?: string;
  arguments?: Record<string, unknown>;
  displayMode?: "collapsible" | "display" | "both";
  askToTalkToHuman?: boolean;
  allowedToCreateTicket?: boolean;
  ticket?: TicketPrefill;
  mode?: "form" | "embed";
  ticketFormId?: string;
  /** A third party's markup. Run it only in a sandbox. */
  embedHtml?: string;
  embedDescription?: string;
}

export interface TicketPrefill {
  subject?: string;
  body?: string;
  typology?: string;
  priority?: string;
  tag?: string;
  products?: unknown;
  custom_fields?: Record<string, string>;
}

export interface FormSchema {
  type: "object";
  properties: Record<string, FormField>;
  required?: string[];
}

export interface FormField {
  type: "string" | "number" | "boolean" | "array";
  title?: string;
  description?: string;
  enum?: string[];
  default?: unknown;
}

export interface SdkConfig {
  /** The caller's own comes first. */
  permissions: SdkPermission[];
  proactive: { enabled: boolean };
}

export interface SdkPermission {
  id?: string;
  name?: string;
  displayName?: string;
  agents: AgoAgent[];
  fileAttachmentsEnabled: boolean;
  voiceEnabled: boolean;
  ticketForm?: TicketForm;
}

export interface TicketForm {
  id: string;
  name?: string;
  mode: "form" | "embed";
  showSubject: boolean;
  showBody: boolean;
  showPriority: boolean;
  showTypology: boolean;
  fields: TicketField[];
}

export interface TicketField {
  id: string;
  externalId?: string;
  title?: string;
  type?: string;
  required: boolean;
  hidden: boolean;
  position: number;
  options: TicketFieldOption[];
  conditionalFieldId?: string;
  conditionalFieldValue?: string;
}

export interface TicketFieldOption {
  id: string;
  name?: string;
  value?: string;
  default: boolean;
  message?: string;
  messageType?: string;
}

export interface CreateTicketInput {
  subject: string;
  body: string;
  priority?: string;
  typology?: string;
  conversationId?: string;
  email?: string;
  customFields?: { id: string; value: string }[];
  files?: readonly File[] | FileList;
  ticketFormId?: string;
  /** Makes `sago-server` count a repeated request once. */
  idempotencyKey?: string;
}

export interface CreateTicketResult {
  id: string;
  url?: string;
}

export const FEEDBACK_REASONS = ["inaccurate", "incomplete", "information_not_found", "technical_issue"] as const;
export type FeedbackReason = (typeof FEEDBACK_REASONS)[number];
export type FeedbackRating = "positive" | "negative";

export interface FeedbackDetails {
  reasons?: readonly FeedbackReason[];
  /** Trimmed, and cut at 5,000 characters. */
  comment?: string;
}

export type ClientFunctionsMode = "pause" | "placeholder";

export interface SendMessageOptions {
  /** Without it the message starts a new thread. */
  conversationId?: string;
  agentId?: string;
  files?: readonly File[] | FileList;
  hidden?: boolean;
  clientFunctionsMode?: ClientFunctionsMode;
  /** Makes `sago-server` count a repeated request once. */
  idempotencyKey?: string;
}

export interface ClientFunctionInvocation {
  invocationId: string;
  functionName: string;
  arguments: Record<string, unknown>;
  conversationId: string;
}

export interface ActivityEntry {
  ts: number;
  actor: "user" | "agent";
  name: string;
  summary: string;
  data?: Record<string, unknown>;
}

export interface AnswerIds {
  conversationId: string;
  messageId: string;
}

/** Undoes the call that returned it. */
export type Remover = () => void;
