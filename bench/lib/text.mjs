// Seeded generator of chat-style Markdown. Each answer carries what a correct rendering must contain.

const WORDS = `the a of to and in that is for with on as it you can this your when each will from by or not if then
request account invoice order customer server cache token session browser payment address delivery settings
workspace policy refund webhook timeout retry limit page report export filter update create remove check send
open choose confirm review returns requires includes depends happens usually already before after between without
because however first second daily monthly default optional missing current previous available configuration
permission subscription environment notification authentication café naïve`.split(/\s+/);
const NAMES = "user item order total result config client cache retry limit offset payload status cursor buffer".split(
  " ",
);
const WIDE = ["設定を確認してください", "订单已经发货", "결제가 완료되었습니다", "ありがとうございます", "请稍后再试"];
const EMOJI = ["✅", "🚀", "⚠️", "📦", "👍🏽", "🎉"];

function random(seed) {
  let state = 0;
  for (const char of String(seed)) state = (Math.imul(state, 131) + char.codePointAt(0)) >>> 0;
  return () => {
    state = (Math.imul(state, 1664525) + 1013904223) >>> 0;
    return state / 2 ** 32;
  };
}

class Writer {
  blocks = [];
  bytes = 0;
  /** `text`: visible fragments in order. `code`: lines that belong in a <pre>. The rest: least number of such elements. */
  expect = { text: [], code: [], tr: 0, li: 0, pre: 0 };

  constructor(seed) {
    this.next = random(seed);
  }
  int = (low, high) => low + Math.floor(this.next() * (high - low + 1));
  pick = (list) => list[this.int(0, list.length - 1)];
  times = (count, make) => Array.from({ length: count }, (_, i) => make(i));
  shown = (text) => {
    this.expect.text.push(text);
    return text;
  };
  words = (low, high) => this.shown(this.times(this.int(low, high), () => this.pick(WORDS)).join(" "));
  title = (low, high) => this.words(low, high).replace(/^./, (c) => c.toUpperCase());
  name = () => this.pick(NAMES) + this.pick(NAMES).replace(/^./, (c) => c.toUpperCase());

  until(bytes, make) {
    const parts = [];
    for (let size = 0; size < bytes; size += Buffer.byteLength(parts.at(-1)) + 1) parts.push(make(parts.length));
    return parts;
  }
  add(block) {
    this.blocks.push(block);
    this.bytes += Buffer.byteLength(block) + 2;
  }
  span() {
    const roll = this.next();
    if (roll < 0.2) return `**${this.words(1, 3)}**`;
    if (roll < 0.28) return `*${this.words(1, 2)}*`;
    if (roll < 0.45) return `\`${this.shown(this.name())}\``;
    if (roll < 0.55) return `[${this.words(2, 3)}](https://example.com/docs/${this.pick(NAMES)})`;
    if (roll < 0.6) return this.shown(this.pick(WIDE));
    if (roll < 0.65) return this.pick(EMOJI);
    return `${this.words(1, 3)},`;
  }
  sentence = () => `${this.title(3, 9)} ${this.span()} ${this.words(2, 7)}.`;
  paragraph = () => this.add(this.times(this.int(1, 4), this.sentence).join(" "));
  heading = () => this.add(`${this.pick(["##", "###"])} ${this.title(2, 5)}`);
  quote = () => this.add(`> ${this.sentence()}`);

  list() {
    const ordered = this.next() < 0.4;
    const count = this.int(3, 6);
    this.expect.li += count;
    this.add(this.times(count, (i) => `${ordered ? `${i + 1}.` : "-"} ${this.sentence()}`).join("\n"));
  }
  table(rows) {
    const line = (cells) => `| ${cells.join(" | ")} |`;
    const row = () =>
      line([this.title(1, 2), `\`${this.shown(this.name())}\``, this.shown(`${this.int(1, 9999)}`), this.words(2, 5)]);
    this.expect.tr += rows + 1;
    this.add(
      [line(this.times(4, () => this.title(1, 1))), line(["---", "---", "---:", "---"]), ...this.times(rows, row)].join(
        "\n",
      ),
    );
  }
  code(bytes, language = this.pick(["js", "python"])) {
    const js = language === "js";
    const statement = () =>
      this.pick([
        `${js ? "const " : ""}${this.name()} = await ${this.name()}(${this.pick(NAMES)}, ${this.int(0, 500)})`,
        `${this.pick(NAMES)}.${this.name()}("${this.pick(WORDS)} ${this.pick(WORDS)}")`,
        `${this.pick(NAMES)} = ${this.name()} < ${this.int(1, 99)}`,
        `${js ? "//" : "#"} ${this.times(5, () => this.pick(WORDS)).join(" ")}`,
      ]);
    const functions = [];
    for (let size = 0; size < bytes; size += functions.at(-1).length + 2) {
      const head = js
        ? `async function ${this.name()}(${this.pick(NAMES)}) {`
        : `async def ${this.name()}(${this.pick(NAMES)}):`;
      const body = [...this.times(this.int(2, 5), statement), `return ${this.pick(NAMES)}`].map(
        (s) => (js ? "  " : "    ") + s,
      );
      this.expect.code.push(head);
      functions.push([head, ...body, ...(js ? ["}"] : [])].map(this.shown).join("\n"));
    }
    this.expect.pre += 1;
    this.add(`\`\`\`${language}\n${functions.join("\n\n")}\n\`\`\``);
  }
  mixed(bytes) {
    while (this.bytes < bytes) {
      const roll = bytes - this.bytes < 400 ? 0 : this.next();
      if (roll < 0.48) this.paragraph();
      else if (roll < 0.62) this.heading();
      else if (roll < 0.8) this.list();
      else if (roll < 0.9) this.code(this.int(120, 500));
      else if (roll < 0.96) this.table(this.int(3, 7));
      else this.quote();
    }
  }
  /** Closes with a word found nowhere else, by which the harness recognises the end on screen. */
  finish() {
    const marker = `REF${this.int(1e7, 1e8 - 1)}`;
    this.add(this.shown(`Your reference is ${marker}`));
    return { markdown: this.blocks.join("\n\n"), expect: this.expect, marker };
  }
}

function write(seed, body) {
  const writer = new Writer(seed);
  writer.paragraph();
  body(writer);
  return writer.finish();
}

/** A mixed answer of about `bytes`, always with a code block and a table. */
export const mixedAnswer = (seed, bytes) =>
  write(`${seed}/mixed/${bytes}`, (w) => {
    w.code(150, "js");
    w.table(3);
    w.mixed(bytes - 150);
  });
export const codeAnswer = (seed, bytes) => write(`${seed}/code`, (w) => w.code(bytes, "js"));
export const tableAnswer = (seed, rows) => write(`${seed}/table`, (w) => w.table(rows));

/** Answers of about `bytes` that are one block, or that never settle. */
export const endlessAnswers = {
  paragraph: (w, bytes) => w.add(w.until(bytes, w.sentence).join(" ")),
  list(w, bytes) {
    const items = w.until(bytes, (i) => `${i + 1}. ${w.sentence()}`);
    w.expect.li += items.length;
    w.add(items.join("\n"));
  },
  quote: (w, bytes) => w.add(w.until(bytes, () => `> ${w.sentence()}`).join("\n>\n")),
  code: (w, bytes) => w.code(bytes, "js"),
  table: (w, bytes) => w.table(Math.round(bytes / 60)),
  brackets: (w, bytes) => w.add(w.until(bytes, () => `[${w.words(2, 4)}`).join(" ")),
  stars: (w, bytes) => w.add(w.until(bytes, () => `*${w.words(2, 4)}`).join(" ")),
};
export const endlessAnswer = (seed, shape, bytes) => write(`${seed}/${shape}`, (w) => endlessAnswers[shape](w, bytes));

/** Alternating short questions and answers of 0.2 to 1.2 KB. */
export function thread(seed, count) {
  const questions = new Writer(`${seed}/questions`);
  let marker;
  const messages = questions.times(count, (i) => {
    if (i % 2 === 0) return { id: `m${i}`, role: "user", content: `${questions.title(4, 16)}?` };
    const answer = write(`${seed}/thread/${i}/answer`, (w) => w.mixed(w.int(150, 1000)));
    marker = answer.marker;
    return { id: `m${i}`, role: "assistant", content: answer.markdown };
  });
  return { messages, marker };
}

/** Splits roughly as a language model's tokenizer does: about 4 bytes a piece, never inside a code point. */
export const tokens = (text) => text.match(/ ?[A-Za-z]{1,7}| ?\d{1,3}| ?[!-/:-@[-`{-~]{1,3}|\n+| +|./gsu);
