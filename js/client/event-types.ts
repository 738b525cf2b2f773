import type { ContextSnapshot } from "./context.js";
import type {
  ActivityEntry,
  AgoMessage,
  AnswerIds,
  ClientFunctionInvocation,
  LoadedConversation,
  ToolCallData,
} from "./types.js";

/** Each event's payload, by name. */
export interface AgoClientEvents {
  "message:start": AnswerIds;
  "message:chunk": AnswerIds & { content: string };
  "message:answer-complete": AgoMessage;
  "message:complete": AgoMessage;
  "message:stopped": AnswerIds;
  "message:error": Partial<AnswerIds> & { error: string; code?: string };
  "message:waiting-client": AnswerIds & { waitingToolCallIds: string[] };
  "message:empty": AnswerIds;
  "stream:message": Record<string, unknown>;
  "conversation:loaded": LoadedConversation;
  "conversation:title": { conversationId: string; title: string };
  "context:changed": ContextSnapshot | null;
  "toolCall:received": ToolCallData;
  "toolCall:form": ToolCallData;
  "function:invoke": ClientFunctionInvocation;
  "function:awaiting-approval": ClientFunctionInvocation;
  "function:result": { invocationId: string; result: unknown; error?: string };
  "form:submitted": { name: string; values: Record<string, unknown>; result: unknown };
  "form:error": { name: string; values: Record<string, unknown>; error: string };
  "activity:recorded": ActivityEntry;
  /** AG-UI only: the agent or the page has changed the state that they share. `stale` is as `isStateStale()`. */
  "state:changed": { conversationId: string; state: unknown; stale?: true };
  "connection:status": { connected: boolean };
  /** The server now sees another owner, whose threads are not those seen so far. */
  "identity:changed": undefined;
}

export type AgoEventName = keyof AgoClientEvents;
export type AgoEventHandler<Name extends AgoEventName> = (payload: AgoClientEvents[Name]) => void;
