// The code that gives another page the widget as it is previewed.
import type { ChatWidgetOptions } from "../../js/module.js";
import { baseUrl, create, find } from "../page.js";

const code = find("#snippet");
const status = find("#copy-status");

export function showSnippet(options: ChatWidgetOptions): void {
  const isInline = !options.placement;
  const literal = JSON.stringify({ config: { baseUrl }, ...options }, null, 2).replace(/^( +)"(\w+)":/gm, "$1$2:");
  const call = `Sago.mountChatWidget("${isInline ? "#chat" : "body"}", ${literal});`;
  // A module script runs once the page is parsed, so the snippet also works in <head>.
  const lines = [
    `<script src="${baseUrl}/sago.js"></script>`,
    '<script type="module">',
    call.replace(/^/gm, "  "),
    "</script>",
  ];
  if (isInline) lines.unshift('<div id="chat"></div>');
  // Every other piece is a quoted string.
  const pieces = lines.join("\n").split(/(".*?")/);
  code.replaceChildren(...pieces.map((piece, index) => (index % 2 ? create("span", {}, piece) : piece)));
  status.textContent = "";
}

find("#copy").onclick = async () => {
  try {
    await navigator.clipboard.writeText(code.textContent);
    status.textContent = "Copied";
  } catch {
    // Only a secure page may write to the clipboard.
    getSelection()?.selectAllChildren(code);
    status.textContent = "Now copy the selection";
  }
};
