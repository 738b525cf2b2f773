// Options written as attributes, on the script tag (`data-allow-files`) or on `<sago-chat>` (`allow-files`).
import type { ChatWidgetOptions } from "./options.js";

// There is no `widgetId`: an id written into a page would be shared by all its visitors, threads included.
const CONFIG = /^(baseUrl|agUiUrl|agent|permission|userEmail)$/;
const FLAGS = /^(allow|show|hide|load|auto|persist|default)|^(launcher|agentBubble|feedback)$/;

export function optionsFrom(element: Element): ChatWidgetOptions {
  const config: Record<string, unknown> = {};
  let options: Record<string, unknown> = {};
  for (const { name, value } of element.attributes) {
    const key = name.replace(/^(data-)?(ago-)?/, "").replace(/-./g, (dashed) => dashed.slice(1).toUpperCase());
    if (CONFIG.test(key)) config[key] = value;
    else if (key === "options") options = { ...JSON.parse(value), ...options };
    else if (key === "imageOrigins") options[key] = value.split(/[\s,]+/);
    else if (FLAGS.test(key) || (key === "prompt" && value === "false")) options[key] = value.toLowerCase() !== "false";
    // An inline event handler is a string, not a callback.
    else if (!key.startsWith("on")) options[key] = value;
  }
  return { ...options, config: { ...(options.config as object), ...config, widgetId: undefined } } as ChatWidgetOptions;
}
