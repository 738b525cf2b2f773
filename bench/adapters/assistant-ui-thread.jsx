// assistant-ui is headless: this is the smallest useful chat made of its primitives.
import {
  AssistantRuntimeProvider,
  ComposerPrimitive,
  MessagePrimitive,
  AssistantModalPrimitive as Modal,
  ThreadPrimitive,
  useLocalRuntime,
} from "@assistant-ui/react";
import { createRoot } from "react-dom/client";
import "./assistant-ui.css";
import { readAnswer } from "./sse.js";

/** `Text` renders an answer's Markdown. */
export async function mountThread(el, { baseUrl, conversationId }, Text) {
  const history = conversationId ? await (await fetch(`${baseUrl}/history`)).json() : [];
  const model = {
    // Hands over new text once a frame. Doing so on every read can overflow React's update depth.
    async *run({ messages, abortSignal }) {
      let text = "";
      let done = false;
      (async () => {
        for await (const piece of readAnswer(baseUrl, messages.at(-1).content[0].text, abortSignal)) text += piece;
      })().finally(() => (done = true));
      for (let shown = ""; !done || shown !== text;) {
        await new Promise(requestAnimationFrame);
        if (shown === text) continue;
        shown = text;
        yield { content: [{ type: "text", text }] };
      }
    },
  };
  const parts = { Text };
  const components = {
    UserMessage: () => (
      <MessagePrimitive.Root className="user">
        <MessagePrimitive.Parts />
      </MessagePrimitive.Root>
    ),
    AssistantMessage: () => (
      <MessagePrimitive.Root>
        <MessagePrimitive.Parts components={parts} />
      </MessagePrimitive.Root>
    ),
  };
  const thread = (
    <ThreadPrimitive.Root className="thread">
      <ThreadPrimitive.Viewport className="log">
        <ThreadPrimitive.Messages components={components} />
      </ThreadPrimitive.Viewport>
      <ComposerPrimitive.Root>
        <ComposerPrimitive.Input placeholder="Message" />
        <ComposerPrimitive.Send>Send</ComposerPrimitive.Send>
      </ComposerPrimitive.Root>
    </ThreadPrimitive.Root>
  );

  let runtime;
  function App() {
    runtime = useLocalRuntime(model, { initialMessages: history });
    return (
      <AssistantRuntimeProvider runtime={runtime}>
        {LAUNCHER ? (
          <Modal.Root>
            <Modal.Trigger>Chat</Modal.Trigger>
            <Modal.Content>{thread}</Modal.Content>
          </Modal.Root>
        ) : (
          thread
        )}
      </AssistantRuntimeProvider>
    );
  }
  createRoot(el).render(<App />);
  return { send: (text) => runtime.thread.append(text) };
}
