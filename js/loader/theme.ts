// Turns the options that concern looks into variables and attributes, which the style sheets read.
import type { ChatWidgetOptions } from "./options.js";

const VARIABLES = {
  font: "font",
  radius: "radius",
  messageRadius: "message-radius",
  brand: "brand-color",
  brandText: "brand-text-color",
  headerBg: "header-background",
  headerText: "header-text-color",
  panelBg: "panel-background",
  messagesBg: "messages-background",
  text: "text-color",
  mutedText: "muted-text-color",
  border: "border-color",
  accent: "accent-color",
  agentBubbleBg: "agent-bubble-background",
  agentBubbleText: "agent-bubble-text-color",
  userBubbleBg: "user-bubble-background",
  userBubbleText: "user-bubble-text-color",
  launcherBg: "launcher-background",
  launcherText: "launcher-text-color",
  sendBg: "send-button-background",
  panelWidth: "panel-width",
};

type ThemeKey = keyof typeof VARIABLES;
export type Theme = Partial<Record<ThemeKey, string | number>>;

/** For each theme key, the key of `colors` that stands in for it. */
const COLORS = {
  launcherBg: "button",
  sendBg: "button",
  headerBg: "header",
  panelBg: "background",
  messagesBg: "background",
  text: "font",
  agentBubbleBg: "agentMessage",
  agentBubbleText: "agentMessageFont",
  userBubbleBg: "userMessage",
  userBubbleText: "userMessageFont",
} as const;

export type Colors = Partial<Record<(typeof COLORS)[keyof typeof COLORS], string>>;

const cssValue = (value: string | number): string => (/^[\d.]+$/.test(`${value}`) ? `${value}px` : `${value}`);

/** Sets the variables of the options that are present, and removes those of the others. */
export function applyTheme(host: HTMLElement, root: HTMLElement, options: ChatWidgetOptions): void {
  for (const [key, name] of Object.entries(VARIABLES)) {
    const value = options.theme?.[key as ThemeKey] ?? options.colors?.[COLORS[key as keyof typeof COLORS]];
    host.style.setProperty(`--ago-${name}`, cssValue(value ?? ""));
  }
  for (const size of ["width", "height"] as const) {
    const value = cssValue(options[size] ?? "");
    if (!value || CSS.supports(size, value)) host.style.setProperty(`--sg-${size}`, value);
    else console.warn(`Sago: \`${size}\` must be a number or a CSS length, not "${value}".`);
  }
  const { colorScheme = "" } = options;
  root.style.colorScheme = colorScheme === "auto" ? "light dark" : colorScheme;
}
