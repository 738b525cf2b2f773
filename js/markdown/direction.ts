// A browser takes a block's direction from its first letter, which is wrong for an Arabic sentence that begins with a
// product name. A block that has both directions on one line therefore gets an explicit `dir`.

const RTL_LETTER = /(?=\p{L})[\u0590-\u08ff\ufb1d-\ufdff\ufe70-\ufefc]/u;
/** In a script without spaces, each character counts as a word. */
const WORD_SEPARATOR = /\s|(?<=[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Thai}])/u;
/** Only the start of a block or an answer is examined, so that a frame's cost does not grow with the text. */
const BLOCK_SAMPLE_LENGTH = 500;
const ANSWER_SAMPLE_LENGTH = 2000;

const changedBlocks = new Set<HTMLElement>();
/** The blocks whose `dir` this module has set. A `dir` from an answer's own HTML is left as it is. */
const managedBlocks = new WeakSet<Element>();
const rtlAnswers = new WeakSet<Element>();

/** Queues the blocks between `root` and its changed text `node` for `updateDirections`. */
export function invalidateDirection(root: Element, node: Node): void {
  for (let block = node.parentElement; block && block !== root; block = block.parentElement) {
    if (block.matches("p, li, [dir]")) changedBlocks.add(block);
  }
}

/** A mixed block runs right to left if most of its own words do, or most of the answer's. */
export function updateDirections(root: Element): void {
  const isAnswerRtl = isMostlyRtl(sampleText(root, ANSWER_SAMPLE_LENGTH));
  if (isAnswerRtl !== rtlAnswers.has(root)) {
    rtlAnswers[isAnswerRtl ? "add" : "delete"](root);
    for (const block of root.querySelectorAll<HTMLElement>("[dir]")) changedBlocks.add(block);
  }
  for (const block of changedBlocks) {
    if (block.matches("[dir=ltr], [dir=rtl]") && !managedBlocks.has(block)) continue;
    const text = sampleText(block, BLOCK_SAMPLE_LENGTH);
    const isMixed = text.split("\n").some((line) => countWords(line).every(Boolean));
    if (!isMixed && !managedBlocks.has(block)) continue;
    const direction = isMixed ? (isAnswerRtl || isMostlyRtl(text) ? "rtl" : "ltr") : "auto";
    if (block.dir !== direction) block.dir = direction;
    managedBlocks.add(block);
  }
  changedBlocks.clear();
}

/** The first `length` characters in `parent`, with a line break for each `<br>` and one word for each `<code>`. */
function sampleText(parent: Node, length: number): string {
  let text = "";
  for (let node = parent.firstChild; node && text.length < length; node = node.nextSibling) {
    if (node.nodeName === "BR") text += "\n";
    else if (node.nodeName === "CODE") text += " code ";
    else text += node.nodeValue ?? ` ${sampleText(node, length - text.length)} `;
  }
  return text.slice(0, length);
}

function countWords(text: string): [rtlCount: number, ltrCount: number] {
  const words = text.split(WORD_SEPARATOR).filter((word) => /\p{L}/u.test(word));
  const rtlCount = words.filter((word) => RTL_LETTER.test(word)).length;
  return [rtlCount, words.length - rtlCount];
}

/** The first letter decides a tie. */
function isMostlyRtl(text: string): boolean {
  const [rtlCount, ltrCount] = countWords(text);
  return rtlCount === ltrCount ? RTL_LETTER.test(/\p{L}/u.exec(text)?.[0] ?? "") : rtlCount > ltrCount;
}
