import type { Translation } from "../translation.js";

export default {
  placeholder: "Nachricht schreiben …",
} satisfies Translation;
