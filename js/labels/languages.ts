// Picks the translation for a language tag. This file and each translation are loaded on demand.
import type { LabelTable } from "./lookup.js";

/** By language and script. Each address stays literal, so that a bundler can follow it. */
const FILES = new Map<string, () => Promise<{ default: LabelTable }>>([
  ["ar-Arab", () => import("./translations/ar.js")],
  ["de-Latn", () => import("./translations/de.js")],
  ["es-Latn", () => import("./translations/es.js")],
  ["fr-Latn", () => import("./translations/fr.js")],
  ["hi-Deva", () => import("./translations/hi.js")],
  ["ja-Jpan", () => import("./translations/ja.js")],
  ["ko-Kore", () => import("./translations/ko.js")],
  ["pt-Latn", () => import("./translations/pt.js")],
  ["ru-Cyrl", () => import("./translations/ru.js")],
  ["zh-Hans", () => import("./translations/zh-hans.js")],
  ["zh-Hant", () => import("./translations/zh-hant.js")],
]);

export interface Language {
  /** The tag in its standard spelling, as `Intl` takes it. */
  tag: string;
  dir: "ltr" | "rtl";
  labels: LabelTable;
}

/** Gives nothing for a language that has no translation, and rejects for a tag that is none. */
export async function loadLanguage(written: string): Promise<Language | undefined> {
  // Some site builders write `pt_BR`.
  const locale = new Intl.Locale(written.trim().replaceAll("_", "-"));
  const { language, script } = locale.maximize();
  // The script decides, so Taiwan gets traditional characters and Hindi in Latin letters stays English.
  const load = FILES.get(`${language}-${script}`);
  return load && { tag: `${locale}`, dir: script === "Arab" ? "rtl" : "ltr", labels: (await load()).default };
}
