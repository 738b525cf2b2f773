import { createChat } from "/dist/chat.bundle.es.js";

export function mount(el, { baseUrl }) {
  createChat({
    target: el,
    webhookUrl: `${baseUrl}/n8n`,
    mode: LAUNCHER ? "window" : "fullscreen",
    loadPreviousSession: false,
  });
}
