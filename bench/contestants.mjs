// Who is measured. Each adapter runs in the page and exports `mount(el, { baseUrl, conversationId })`,
// which may return `{ send(text) }`. The constant LAUNCHER asks it for the closed-launcher form.
//   packages  pinned in package.json          launcher  has a closed-launcher form
//   head      tags that load it as published  suites    the only suites it enters
//   sources   other files its adapter imports define    constants for its adapter

const REACT = ["react", "react-dom"];
const ASSISTANT_UI = {
  adapter: "assistant-ui.jsx",
  packages: ["@assistant-ui/react", "@assistant-ui/react-markdown", "remark-gfm", ...REACT],
  sources: ["assistant-ui-thread.jsx", "assistant-ui.css", "sse.js"],
  launcher: true,
};

export const peers = [
  { id: "ago", adapter: "ago.js", packages: ["@useago/sdk"], launcher: true },
  { id: "deep-chat", adapter: "deep-chat.js", packages: ["deep-chat"], define: { PARTIAL_RENDER: "false" } },
  {
    id: "deep-chat-partial",
    adapter: "deep-chat.js",
    packages: ["deep-chat"],
    define: { PARTIAL_RENDER: "true" },
    suites: ["stream"],
  },
  { ...ASSISTANT_UI, id: "assistant-ui" },
  {
    ...ASSISTANT_UI,
    id: "assistant-ui-streamdown",
    adapter: "assistant-ui-streamdown.jsx",
    packages: ["@assistant-ui/react", "@assistant-ui/react-streamdown", ...REACT],
  },
  // With rehype-harden 1.1.12, which drops source positions, CopilotKit's blocks freeze at their first few tokens.
  {
    id: "copilotkit",
    adapter: "copilotkit.jsx",
    packages: ["@copilotkit/react-core", "rehype-harden", ...REACT],
    launcher: true,
  },
  {
    id: "n8n",
    adapter: "n8n.js",
    packages: ["@n8n/chat"],
    head: '<link rel="stylesheet" href="/dist/style.css">',
    launcher: true,
    suites: ["payload"],
  },
  {
    id: "flowise",
    adapter: "flowise.js",
    packages: ["flowise-embed"],
    head: '<link rel="modulepreload" href="/dist/web.js">',
    launcher: true,
    suites: ["payload"],
  },
];

const FLOOR = { adapter: "floor.js", packages: [], sources: ["sse.js"], rawText: true };
export const floors = [
  { ...FLOOR, id: "floor", define: { BY_LINE: "false" } },
  { ...FLOOR, id: "floor-lines", define: { BY_LINE: "true" }, suites: ["stream"] },
];

export const isPeer = (id) => peers.some((peer) => peer.id === id);

export const sago = (dist) => ({
  id: "sago",
  adapter: "sago.js",
  packages: [],
  dist,
  head: '<script src="/dist/sago.js"></script>',
  launcher: true,
});
