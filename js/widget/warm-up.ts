// Browsers compile a function, and load a font or a locale's data, on first use. That would hold up the first answer.
import { drawMarkdown } from "#glue/sago.js";
import { crash } from "../crash.js";
import { element } from "../loader/dom.js";
import { stamp } from "./time.js";

/** After the chat's first paint, and before a visitor has typed a question. */
const DELAY_MS = 100;
/** Some of each syntax, and nothing that loads a file. */
const SAMPLE = "## a\n\n### b\n\n**c** *d* `e` [f](/g)\n\n- h\n\n1. i\n\n> j\n\n```\nk\n```\n\n|l|\n|-|\n|`m` n|";

let isWarm = false;

/** Lays a sample out in `stage`, and takes it away before anything is painted. */
export function warmUp(stage: Element, language: string | undefined): void {
  setTimeout(() => stamp(document.createElement("time"), new Date(), language));
  if (isWarm) return;
  isWarm = true;
  setTimeout(() => {
    if (crash) return;
    const sample = stage.appendChild(element("div", "sg-announcer"));
    drawMarkdown(sample, SAMPLE, []);
    sample.getBoundingClientRect();
    sample.remove();
  }, DELAY_MS);
}
