import { mountChatWidget } from "@useago/sdk/widget";

export function mount(el, { baseUrl, conversationId }) {
  const widget = mountChatWidget(el, {
    config: { baseUrl },
    height: 600,
    conversationId,
    placement: LAUNCHER ? "right" : "inline",
  });
  return { send: (text) => widget.sendMessage(text) };
}
