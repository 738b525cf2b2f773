import { type AgoClient, OBSERVER } from "./client.js";
import type { AgoClientEvents, AgoEventHandler, AgoEventName } from "./event-types.js";
import type { TurnObserver } from "./host.js";
import type { Remover, SendMessageOptions } from "./types.js";

type Subscribe<Name extends AgoEventName> = (client: AgoClient, callback: AgoEventHandler<Name>) => Remover;

const subscriber =
  <Name extends AgoEventName>(event: Name): Subscribe<Name> =>
  (client, callback) => {
    client.on(event, callback);
    return () => client.off(event, callback);
  };

export const onMessage: Subscribe<"message:complete"> = subscriber("message:complete");
export const onMessageChunk: Subscribe<"message:chunk"> = subscriber("message:chunk");
export const onMessageStart: Subscribe<"message:start"> = subscriber("message:start");
export const onMessageError: Subscribe<"message:error"> = subscriber("message:error");
export const onToolCall: Subscribe<"toolCall:received"> = subscriber("toolCall:received");
export const onFunctionInvoke: Subscribe<"function:invoke"> = subscriber("function:invoke");
export const onFormSubmitted: Subscribe<"form:submitted"> = subscriber("form:submitted");
export const onFormError: Subscribe<"form:error"> = subscriber("form:error");

export type MessageStreamEvent =
  | { type: "start"; data: AgoClientEvents["message:start"] }
  | { type: "chunk"; data: AgoClientEvents["message:chunk"] }
  | { type: "toolCall"; data: AgoClientEvents["toolCall:received"] }
  | { type: "complete"; data: AgoClientEvents["message:complete"] }
  | { type: "error"; data: AgoClientEvents["message:error"] };

const TYPES: Partial<Record<string, MessageStreamEvent["type"]>> = {
  "message:start": "start",
  "message:chunk": "chunk",
  "toolCall:received": "toolCall",
  "message:complete": "complete",
  "message:error": "error",
};

/** Sends on the first pull, and yields that turn's events through any pause. Leaving the loop does not stop the turn. */
export async function* createMessageStream(
  client: AgoClient,
  content: string,
  options?: SendMessageOptions,
): AsyncGenerator<MessageStreamEvent, void, undefined> {
  const queue: MessageStreamEvent[] = [];
  let over = false;
  let refusal: unknown;
  let wake = (): void => {};
  const observer: TurnObserver = (name, data) => {
    const type = TYPES[name];
    if (type && !over) queue.push({ type, data } as MessageStreamEvent);
    over ||= name === "turn:ended";
    wake();
  };
  client.sendMessage(content, { ...options, [OBSERVER]: observer } as SendMessageOptions).catch((error: unknown) => {
    // A turn that began has told of its failure already. This one never did.
    if (!over) refusal = error;
    wake();
  });
  try {
    while (queue.length > 0 || !over) {
      if (refusal) throw refusal;
      if (queue.length > 0) yield* queue.splice(0);
      else await new Promise<void>((resolve) => (wake = resolve));
    }
  } finally {
    over = true;
  }
}
