// Reads each answer to a screen reader once, when it is whole.
import { element } from "../loader/dom.js";

/** The rest of a longer answer is there to be read at the visitor's own pace. */
const MAX_CHARACTERS = 4000;
/** Time for the views to draw the answer's end. */
const SETTLE_MS = 100;
/** After this the copy goes, so that someone who reads through the chat does not meet it twice. */
const LINGER_MS = 5000;
const BLOCKS = "p,li,td,th,pre,h1,h2,h3,h4,h5,h6";

/** Unlike `innerText`, this forces no layout. */
function spokenText(answer: Element): string {
  const walker = document.createTreeWalker(answer, NodeFilter.SHOW_TEXT);
  let text = "";
  let lastBlock: Element | null | undefined;
  while (text.length < MAX_CHARACTERS && walker.nextNode()) {
    const { parentElement, textContent } = walker.currentNode;
    if (parentElement?.closest("button")) continue;
    const block = parentElement?.closest(BLOCKS);
    text += block === lastBlock ? textContent : `\n${textContent}`;
    lastBlock = block;
  }
  return text.slice(0, MAX_CHARACTERS).trim();
}

export class Announcer {
  readonly region = element("div", "sg-announcer", { part: undefined, "aria-live": "polite", "aria-atomic": "true" });
  #timer: ReturnType<typeof setTimeout> | undefined;

  announce(answer: Element): void {
    this.clear();
    this.#timer = setTimeout(() => {
      this.region.textContent = spokenText(answer);
      this.#timer = setTimeout(() => this.clear(), LINGER_MS);
    }, SETTLE_MS);
  }

  clear(): void {
    clearTimeout(this.#timer);
    this.region.textContent = "";
  }
}
