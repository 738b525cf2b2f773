// Each language is a file of its own, loaded when a code block first names it.
import type { ShjLanguageData } from "@speed-highlight/core/tokenize";

type Load = () => Promise<{ default: unknown }>;

/** By the highlighter's name for it: how to load it, other names for it, and the languages inside it. */
const LANGUAGES: Record<string, [load: Load, aliases?: string, embeds?: string]> = {
  bash: [() => import("@speed-highlight/core/languages/bash.js"), "sh shell zsh console"],
  c: [() => import("@speed-highlight/core/languages/c.js"), "h cpp c++ cc hpp"],
  css: [() => import("@speed-highlight/core/languages/css.js"), "scss less"],
  diff: [() => import("@speed-highlight/core/languages/diff.js"), "patch"],
  docker: [() => import("@speed-highlight/core/languages/docker.js"), "dockerfile"],
  go: [() => import("@speed-highlight/core/languages/go.js"), "golang"],
  html: [() => import("@speed-highlight/core/languages/html.js"), "vue svelte", "css js"],
  ini: [() => import("@speed-highlight/core/languages/ini.js"), "env properties"],
  java: [() => import("@speed-highlight/core/languages/java.js"), "kotlin kt csharp cs c# scala dart"],
  js: [() => import("@speed-highlight/core/languages/js.js"), "javascript jsx mjs cjs"],
  json: [() => import("@speed-highlight/core/languages/json.js"), "jsonc json5"],
  lua: [() => import("@speed-highlight/core/languages/lua.js")],
  make: [() => import("@speed-highlight/core/languages/make.js"), "makefile", "bash"],
  pl: [() => import("@speed-highlight/core/languages/pl.js"), "perl"],
  py: [() => import("@speed-highlight/core/languages/py.js"), "python python3"],
  rs: [() => import("@speed-highlight/core/languages/rs.js"), "rust"],
  sql: [() => import("@speed-highlight/core/languages/sql.js"), "mysql postgresql sqlite"],
  toml: [() => import("@speed-highlight/core/languages/toml.js")],
  ts: [() => import("@speed-highlight/core/languages/ts.js"), "typescript tsx", "js"],
  xml: [() => import("@speed-highlight/core/languages/xml.js"), "svg"],
  yaml: [() => import("@speed-highlight/core/languages/yaml.js"), "yml"],
};

export const grammars: Record<string, ShjLanguageData> = {};

/** Loads the language that a fence names, and gives its key in `grammars`. */
export async function loadGrammar(name: string): Promise<string | undefined> {
  const found = Object.entries(LANGUAGES).find(
    ([key, [, aliases]]) => key === name || aliases?.split(" ").includes(name),
  );
  if (!found) return undefined;
  const [key, [load, , embeds]] = found;
  const [grammar] = await Promise.all([load(), ...(embeds?.split(" ").map(loadGrammar) ?? [])]);
  grammars[key] = grammar.default as ShjLanguageData;
  return key;
}
