// PARTIAL_RENDER turns on deep-chat's option to re-render only the text after the last blank line.
import "deep-chat";

export async function mount(el, { baseUrl, conversationId }) {
  // Fetched first: the element renders shortly after its first property is set.
  const history = conversationId && (await (await fetch(`${baseUrl}/history`)).json());
  const chat = document.createElement("deep-chat");
  chat.style.cssText = "width:400px;height:600px;box-sizing:border-box";
  chat.connect = { url: `${baseUrl}/text`, stream: PARTIAL_RENDER ? { partialRender: true } : true };
  if (history)
    chat.history = history.map(({ role, content }) => ({ role: role === "user" ? "user" : "ai", text: content }));
  await new Promise((resolve) => {
    chat.onComponentRender = resolve;
    el.append(chat);
  });
  return { send: (text) => chat.submitUserMessage({ text }) };
}
