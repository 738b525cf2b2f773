// The live widget, on a stage that stands in for the visitor's page.
import type { ChatWidgetHandle, ChatWidgetOptions } from "../../js/module.js";
import { baseUrl, create, find } from "../page.js";
import { coloursOf, type Theme, VARIABLES } from "./theme.js";

const stage = find("#stage");
let widget: ChatWidgetHandle | undefined;

export function mountPreview(options: ChatWidgetOptions): void {
  stage.style.colorScheme = options.colorScheme ?? "";
  stage.dataset.placement = options.placement ?? "inline";
  widget?.destroy();
  widget = Sago.mountChatWidget("#chat", {
    config: { baseUrl },
    height: "100%",
    // On a phone an open panel fills the screen, and would hide the controls.
    defaultOpen: matchMedia("(min-width: 769px) and (min-height: 501px)").matches,
    ...options,
  });
}

/** Variables reach a widget from any ancestor, so a theme needs no new mount. */
export function paintPreview(theme: Theme): void {
  for (const [key, variable] of Object.entries(VARIABLES)) {
    stage.style.setProperty(variable, theme[key as keyof Theme] ?? null);
  }
  stage.style.setProperty("--glow", coloursOf(theme).brand);
}

/** A colour as the stage's scheme shows it, in the one form that every colour picker takes. */
export function hexOnStage(colour: string): string {
  const probe = stage.appendChild(create("i", { hidden: true }));
  probe.style.color = colour;
  const channels = getComputedStyle(probe).color.match(/\d+/g) ?? [];
  probe.remove();
  return `#${channels.map((channel) => Number(channel).toString(16).padStart(2, "0")).join("")}`;
}
