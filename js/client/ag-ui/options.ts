import * as check from "../check.js";
import { toWire } from "../convert.js";
import type { StorageLike } from "../storage.js";
import type { CreateTicketInput, CreateTicketResult, FeedbackRating, FeedbackReason, TicketForm } from "../types.js";

/** The options for an AG-UI agent. */
export interface AgUiConfig {
  /** The agent's endpoint, in place of `baseUrl`. */
  agUiUrl?: string | null;
  /** Sent with every run. `updateConfig` replaces the whole set. */
  headers?: Record<string, string> | Headers | null;
  /** Passed to the backend untouched. */
  forwardedProps?: Record<string, unknown> | null;
  /** Keeps threads, state and open interrupts across page loads. A widget sets this by `persistConversation`. */
  threadStorage?: StorageLike | null;
  /** Files a ticket. With it, the agent is offered a tool that opens the ticket form. */
  onTicket?: ((ticket: AgUiTicket) => TicketReceipt | Promise<TicketReceipt>) | null;
  /** The fields of that form. By default it has the four built-in ones. */
  ticketForm?: Partial<TicketForm> | null;
  /** Takes a visitor's rating. Without it, a widget shows no thumbs. */
  onFeedback?: ((feedback: AgUiFeedback) => unknown) | null;
}

export type AgUiTicket = CreateTicketInput & { files: File[]; idempotencyKey?: string };
export type TicketReceipt = Partial<CreateTicketResult> | undefined;

export interface AgUiFeedback {
  conversationId: string;
  messageId: string;
  /** The text of the answer. */
  content: string;
  rating: FeedbackRating;
  reasons: FeedbackReason[];
  comment: string;
}

/** @internal These options, in the form that the wasm reads. */
export function plainAgUiOptions({ headers, ticketForm, onTicket, onFeedback }: AgUiConfig): object {
  return {
    headers: typeof headers?.entries === "function" ? Object.fromEntries(headers as Headers) : headers,
    ticketForm: ticketForm && toWire(ticketForm),
    onTicket: onTicket && check.callback(onTicket, "onTicket") && true,
    onFeedback: onFeedback && check.callback(onFeedback, "onFeedback") && true,
    threadStorage: undefined,
  };
}
