// Colours code a few lines at a time. The renderer keeps adding to the last text node of a block, or of its last run,
// so finished lines are taken off the front of that node and put before it as spans.
import { tokenizeWith } from "@speed-highlight/core/tokenize";
import { isInstanceOf } from "../globals.js";
import { grammars, loadGrammar } from "./grammars.js";

const BUDGET_MS = 2;
/** Longer text is minified or data, and could keep a grammar's patterns busy. */
const MAX_STEP = 2000;
const MAX_CONTEXT = 4000;

interface Block {
  code: Element;
  language?: string | undefined;
  isComplete: boolean;
  /** The element whose text comes next: the code itself, or one of its runs. */
  part: Element;
  /** Earlier lines that the next ones may belong to, such as the start of a comment. */
  context: string;
}

const blocks = new WeakMap<Element, Block>();
const queue = new Set<Block>();

export function enqueue(code: Element, isComplete: boolean): void {
  const block = blocks.get(code) ?? register(code);
  block.isComplete = isComplete;
  if (block.language && nextLines(block)) schedule(block);
}

function register(code: Element): Block {
  const block: Block = { code, isComplete: false, part: code, context: "" };
  blocks.set(code, block);
  loadGrammar(code.className.replace("language-", "").toLowerCase()).then(
    (language) => {
      block.language = language;
      enqueue(code, block.isComplete);
    },
    () => {},
  );
  return block;
}

function schedule(block: Block): void {
  if (!queue.size) requestAnimationFrame(work);
  queue.add(block);
}

function work(): void {
  const waiting = [...queue].filter((block) => !isSelected(block));
  const deadline = performance.now() + BUDGET_MS;
  queue.clear();
  // The newest block is the one in view.
  for (const block of waiting.reverse()) {
    while (performance.now() < deadline && step(block));
  }
  for (const block of waiting.reverse()) if (nextLines(block)) schedule(block);
}

/** Replacing selected text would clear the selection, so such a block waits. */
function isSelected(block: Block): boolean {
  const root = block.code.getRootNode() as Partial<Pick<Document, "getSelection">>;
  const selection = root.getSelection?.() ?? getSelection();
  if (selection?.type !== "Range" || !selection.containsNode(block.code, true)) return false;
  document.addEventListener("selectionchange", () => schedule(block), { once: true });
  return true;
}

/** The text node with plain lines at its front, and those lines. */
function nextLines(block: Block): [Text, string] | undefined {
  for (;;) {
    const runs = block.part === block.code ? block.code.querySelector(".ago-run, .ago-group") : null;
    const node = runs ? runs.previousSibling : block.part.lastChild;
    if (!isInstanceOf<Text>(node, "Text")) return undefined;
    const { data } = node;
    const lines = block.isComplete ? data : data.slice(0, data.lastIndexOf("\n") + 1);
    if (lines) return [node, lines];
    const next = firstRunIn(block.part === block.code ? runs : following(block.part));
    if (data || !next?.textContent?.includes(block.isComplete ? "" : "\n")) return undefined;
    block.part = next;
  }
}

/** Runs may be in groups, and those in others. */
function following(part: Element): Element | null {
  const parent = part.parentElement;
  return part.nextElementSibling ?? (parent?.matches(".ago-group") ? following(parent) : null);
}

const firstRunIn = (element: Element | null): Element | null => element?.querySelector(".ago-run") ?? element;

function step(block: Block): boolean {
  const [node, lines] = nextLines(block) ?? [];
  if (!node || !lines || !block.language) return false;
  const pieces = lines.length > MAX_STEP ? [lines] : colour(block, block.language, lines);
  node.deleteData(0, lines.length);
  node.before(...pieces);
  return true;
}

function colour(block: Block, language: string, lines: string): (Node | string)[] {
  const source = block.context + lines;
  const pieces: (Node | string)[] = [];
  let [offset, restart, plain] = [0, 0, ""];
  const onToken = (token: string, type?: string) => {
    const text = token.slice(Math.max(0, block.context.length - offset));
    if (!type && token.includes("\n")) restart = offset + token.lastIndexOf("\n") + 1;
    offset += token.length;
    if (!type || type === "oper" || !text.trim()) {
      plain += text;
      return;
    }
    const span = document.createElement("span");
    span.className = `ago-${type}`;
    span.append(text);
    pieces.push(...(plain ? [plain] : []), span);
    plain = "";
  };
  tokenizeWith(source, language, onToken, { languages: grammars });
  // In markup, a line break between tokens may still be inside a tag or a script.
  const context = /ml$/.test(language) && source.length < MAX_CONTEXT ? source : source.slice(restart);
  block.context = context.length < MAX_CONTEXT ? context : "";
  return plain ? [...pieces, plain] : pieces;
}
