// The options of look that the frame can do without until it has messages.
import type { Mount } from "./attach.js";

export function refineAppearance(mount: Mount): void {
  const { bubbleStyle, agentBubble } = mount.options;
  mount.frame.root.dataset.bubbles = bubbleStyle === "imessage" ? bubbleStyle : agentBubble ? "filled" : "plain";
  matchSchemeToPanel(mount);
}

/** Code, notices and form controls come in light and dark. A panel of one fixed colour decides which. */
function matchSchemeToPanel({ frame, options }: Mount): void {
  const color = options.theme?.panelBg ?? options.colors?.background;
  if (options.colorScheme || !color || /var\(|light-dark\(/.test(`${color}`)) return;
  const { style } = frame.stage;
  style.color = `lch(from ${color} l c h)`;
  const lightness = getComputedStyle(frame.stage).color.match(/^lch\(([\d.]+)[^/]*$/)?.[1];
  style.color = "";
  if (lightness) frame.root.style.colorScheme = Number(lightness) < 50 ? "dark" : "light";
}
