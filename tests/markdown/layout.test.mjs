// Text direction, page translators, and text that a browser lays out slowly.
import assert from "node:assert/strict";
import { test } from "node:test";
import { eventually } from "../support/browser.mjs";
import { frames, openAnswer } from "./support.mjs";

/** For each line of text in `blocks`, whether it is drawn with its first character right of its last. */
const getLineDirections = (blocks) =>
  blocks.evaluateAll((elements) =>
    elements.flatMap((element) => {
      const getX = (node, index) => {
        const range = new Range();
        range.setStart(node, index);
        range.setEnd(node, index + 1);
        return range.getBoundingClientRect().x;
      };
      const lines = [...element.childNodes].filter((node) => node instanceof Text);
      return lines.map((line) => (getX(line, 0) > getX(line, line.length - 1) ? "rtl" : "ltr"));
    }),
  );

for (const [name, source, expected] of [
  [
    "an Arabic block that begins with Latin words runs right to left",
    "iPhone Pro Max متاح.\n\n## Sago يعمل.\n\nهذه هي الخيارات المتاحة لك في المتجر.\n\n- PayPal مقبول هنا.\n- الدفع نقدا.\n\nThank you.",
    ["rtl", "rtl", "rtl", "rtl", "rtl", "ltr"],
  ],
  [
    "in an English answer, only a block that is mostly Hebrew runs right to left",
    "שלום is how we say hello.\n\n- This is the first item.\n- Sago עובד טוב מאוד.",
    ["ltr", "ltr", "rtl"],
  ],
  ["a Chinese answer that quotes an Arabic name runs left to right", "您的收件人姓名是 محمد عبد الله", ["ltr"]],
  ["an English answer that is half an Arabic name runs left to right", "Your name: محمد أحمد", ["ltr"]],
  ["lines in different languages each keep their direction", "مرحبا بك.\nWelcome back.", ["rtl", "ltr"]],
]) {
  test(name, async (t) => {
    const { page, turn, ask, text, ended } = await openAnswer(t);
    turn.end("Ready");
    for (const chunks of [[source], source.split(/(?= )/)]) {
      await ended();
      const turn = await ask();
      for (const chunk of chunks) {
        turn.write(chunk);
        await frames(page, 1);
      }
      turn.end();
      await ended();
      await eventually(() => getLineDirections(text.locator("p, h2, li")), expected);
    }
  });
}

test("a page translator leaves a streaming answer whole, and can translate it once it has ended", async (t) => {
  const { turn, text, ended } = await openAnswer(t);
  const translateParagraph = () =>
    text.locator("p").evaluate((paragraph) => {
      if (!paragraph.translate) return;
      const translation = document.createElement("font");
      translation.append(paragraph.firstChild.textContent.toUpperCase());
      paragraph.firstChild.replaceWith(translation);
    });
  turn.write("Your parcel ");
  await text.getByText("parcel").waitFor();
  await translateParagraph();
  turn.end("arrives on Friday.");
  await ended();
  await eventually(() => text.textContent(), "Your parcel arrives on Friday.");
  await translateParagraph();
  assert.equal(await text.textContent(), "YOUR PARCEL ARRIVES ON FRIDAY.");
});

test("a table of thousands of columns shows as text", async (t) => {
  const { turn, text } = await openAnswer(t);
  const table = ["a", "-", "b"].map((cell) => `${`|${cell}`.repeat(2000)}|\n`).join("");
  turn.end(`${table}\nEnd`);
  await text.getByText("End").waitFor();
  assert.equal(await text.locator("table").count(), 0);
  assert.equal(await text.textContent(), `${table.replaceAll("\n", "")}End`);
});

test("a cluster has at most 30 combining marks, however they arrive, and real words are unchanged", async (t) => {
  const { page, turn, text } = await openAnswer(t);
  const mark = "\u0301";
  const words = ["น้ำที่นี่", "مُحَمَّد", "हिन्दी", "👩‍👩‍👧"].map((word) => word.repeat(40)).join(" ");
  for (const chunk of ["e", mark.repeat(20), "&#x301;".repeat(20), mark.repeat(3060)]) {
    turn.write(chunk);
    await frames(page);
  }
  turn.end(`\n\n${words}`);
  await eventually(() => text.textContent(), `e${`${mark.repeat(30)}◌`.repeat(100)}${words}`);
});
