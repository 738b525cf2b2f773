import type { ENGLISH } from "./english.js";
import type TOOL_CALLS from "./tool-calls.json";

/** Every label, so that a key which a language lacks is a type error. */
export type Translation = Record<keyof typeof ENGLISH | keyof typeof TOOL_CALLS, string>;
