// The labels that can show before the wasm has loaded. The rest are in english.ts.
export const FRAME_LABELS = {
  title: "Chat",
  placeholder: "Type a message...",
  askQuestion: "Ask a question",
  prompt: "Hello, how can I help you today?",
  openChat: "Open {title}",
  closeChat: "Close {title}",
  close: "Close chat",
  closePanel: "Close",
  dismiss: "Dismiss",
  send: "Send",
  loadFailed: "The chat could not be loaded.",
  tryAgain: "Try again",
  contact: "Contact us",
};
