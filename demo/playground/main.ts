// The playground: its controls change the preview and the snippet together.
import type { ChatWidgetOptions } from "../../js/module.js";
import { create, fetchAgents, find, showDriver } from "../page.js";
import { hexOnStage, mountPreview, paintPreview } from "./preview.js";
import { showSnippet } from "./snippet.js";
import { coloursOf, corners, PRESETS, type Theme } from "./theme.js";

const LANGUAGES = ["ar", "de", "es", "fr", "hi", "ja", "ko", "pt", "ru", "zh-Hans", "zh-Hant"];
/** The controls that stand for an option. The rest change the theme. */
const OPTIONS = ["placement", "colorScheme", "language"];

const QUESTIONS = ["How do I theme it?", "Which languages does it speak?", "Talk to a person"];

/** In another language the widget's own texts show, since they are what there is to see. */
const ENGLISH_TEXTS: ChatWidgetOptions = {
  title: "Ask the docs",
  prompt: "Have a question about Sago?",
  welcomeMessage: { message: "What would you like to know about Sago?", followUpReplies: QUESTIONS },
  conversationStarters: QUESTIONS.map((label) => ({ label })),
};

const form = find<HTMLFormElement>("#controls");
const control = (name: string) => form.elements.namedItem(name) as HTMLInputElement;
let theme: Theme = {};

function chosenOptions(): ChatWidgetOptions {
  const chosen = OPTIONS.map((name) => [name, control(name).value]).filter(([, value]) => value);
  const texts = control("language").value === "en" && ENGLISH_TEXTS;
  return { ...Object.fromEntries(chosen), ...texts, allowFiles: true, feedback: true };
}

function showTheme(): void {
  const { font = "", radius = "16px" } = theme;
  paintPreview(theme);
  for (const [name, colour] of Object.entries(coloursOf(theme))) control(name).value = hexOnStage(colour);
  control("font").value = font;
  control("radius").value = `${Number.parseInt(radius, 10)}`;
  find("#radius-text").textContent = radius;
  showSnippet({ ...chosenOptions(), ...(Object.values(theme).some(Boolean) && { theme }) });
}

function showAll(): void {
  mountPreview(chosenOptions());
  showTheme();
}

function addChoices(): void {
  for (const [name, preset] of Object.entries(PRESETS)) {
    const radio = create("input", { type: "radio", name: "preset", value: name, defaultChecked: name === "Sago" });
    const dot = create("i", {});
    dot.style.background = coloursOf(preset).brand;
    find("#presets").append(create("label", {}, radio, dot, name));
  }
  for (const tag of LANGUAGES) {
    const nameIn = (language: string) => new Intl.DisplayNames(language, { type: "language" }).of(tag);
    control("language").append(create("option", { value: tag }, `${nameIn("en")} · ${nameIn(tag)}`));
  }
}

form.oninput = ({ target }) => {
  const { name, value } = target as HTMLInputElement;
  if (OPTIONS.includes(name)) return showAll();
  if (name === "preset") theme = { ...PRESETS[value] };
  else {
    theme = { ...theme, ...(name === "radius" ? corners(`${value}px`) : { [name]: value || undefined }) };
    for (const preset of form.querySelectorAll<HTMLInputElement>("[name=preset]")) preset.checked = false;
  }
  showTheme();
};

form.onreset = () => {
  theme = {};
  // The controls are reset only after this event.
  setTimeout(showAll);
};

matchMedia("(prefers-color-scheme: dark)").onchange = showTheme;
addChoices();
showAll();
showDriver((await fetchAgents())[0], "Start sago-server, which `make run` does.");
