// Finds a label: the page's override, else the visitor's language, else English.
import type { ChatWidgetOptions } from "../loader/options.js";
import { FRAME_LABELS } from "./frame.js";
import type * as Languages from "./languages.js";

/** Labels by dotted key, such as `timeAgo.hours`. */
export type LabelTable = Record<string, string>;

/** Labels as a page writes them: nested, and any subset. */
export interface LabelOverrides {
  [key: string]: string | LabelOverrides | undefined;
}

export type ImportLanguages = () => Promise<typeof Languages>;

/** After this long the chat goes on in English. */
const LANGUAGE_WAIT_MS = 8000;

export class Labels {
  /** Settles once the visitor's language is in. It never rejects. */
  ready = Promise.resolve();
  /** True until `ready` settles, if a language has to be fetched. */
  isLoading = false;
  /** The tag of the translation in use. Unset for English. */
  language: string | undefined;
  dir: string | undefined;
  /** The runtime adds the labels that the loader has no use for. */
  english: LabelTable = FRAME_LABELS;
  #translated: LabelTable | undefined;
  readonly #overrides: unknown[];

  constructor({ labels, feedback, toolCallForm, title, placeholder, prompt }: ChatWidgetOptions) {
    const own = { title, placeholder, askQuestion: placeholder, prompt };
    const sets = { feedback: typeof feedback === "object" && feedback?.labels, ticket: toolCallForm?.labels };
    this.#overrides = [own, sets, labels];
  }

  /** English needs no request. A language that is unknown, or that fails to load, leaves English. */
  load(tag: string, importLanguages: ImportLanguages): void {
    if (/^(en([-_]|$)|$)/i.test(tag)) return;
    this.isLoading = true;
    this.ready = new Promise<Languages.Language | undefined>((resolve) => {
      setTimeout(resolve, LANGUAGE_WAIT_MS);
      importLanguages()
        .then((languages) => languages.loadLanguage(tag))
        .then(resolve, () => resolve(undefined));
    }).then((loaded) => {
      this.isLoading = false;
      this.language = loaded?.tag;
      this.dir = loaded?.dir;
      this.#translated = loaded?.labels;
    });
  }

  get(key: string): string {
    return this.override(key) ?? this.#translated?.[key] ?? this.english[key] ?? key;
  }

  /** The page's own text for a label, if it has one. */
  override(key: string): string | undefined {
    const step = (set: unknown, name: string) => (set as LabelOverrides | undefined)?.[name];
    return this.#overrides.map((set) => key.split(".").reduce(step, set)).find((text) => typeof text === "string");
  }
}
