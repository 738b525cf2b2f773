// The theme keys that the playground changes, and some themes to start from.

/** For each key of the `theme` option, the variable that it sets. */
export const VARIABLES = {
  brand: "--ago-brand-color",
  accent: "--ago-accent-color",
  headerBg: "--ago-header-background",
  panelBg: "--ago-panel-background",
  font: "--ago-font",
  radius: "--ago-radius",
  messageRadius: "--ago-message-radius",
};

export type Theme = Partial<Record<keyof typeof VARIABLES, string>>;

export const corners = (radius: string): Theme => ({ radius, messageRadius: radius });

export const PRESETS: Record<string, Theme> = {
  Sago: {},
  Cobalt: { brand: "#2450d8", accent: "light-dark(#2450d8, #9db4ff)", ...corners("22px") },
  Clay: {
    brand: "#a8482a",
    accent: "light-dark(#9a3f22, #f0a68b)",
    headerBg: "light-dark(#f6ebdd, #2b231e)",
    panelBg: "light-dark(#fffaf3, #1f1a17)",
    font: "Georgia, serif",
    ...corners("10px"),
  },
  Ink: {
    brand: "light-dark(#16181a, #e9ebed)",
    accent: "light-dark(#16181a, #e9ebed)",
    font: "ui-monospace, monospace",
    ...corners("2px"),
  },
};

const PANEL = "light-dark(#fff, #17191c)";

/** The colours that a theme comes to, with the widget's defaults for those that it leaves out. */
export function coloursOf({ brand, accent, headerBg, panelBg = PANEL }: Theme) {
  return {
    brand: brand ?? "light-dark(#14594f, #23776b)",
    accent: accent ?? "light-dark(#0d6b5f, #6fd3c2)",
    headerBg: headerBg ?? brand ?? panelBg,
    panelBg,
  };
}
