// The visitor's font size setting.
import assert from "node:assert/strict";
import { test } from "node:test";
import { chatOf, mount, openChat, openPage, PLAIN_PAGE, styleOf } from "../support/browser.mjs";
import { misfits, SCENES } from "../tools/scenes.mjs";

const html = `${PLAIN_PAGE}<style>html { font-size: 10px }</style>`;

/** Returns the class, the font size and the vertical overflow of each element that shows text. */
const measureText = (page) =>
  page.locator(".sg-root *").evaluateAll((elements) =>
    elements
      .filter((it) => it.matches("input, textarea") || [...it.childNodes].some((node) => node.data?.trim()))
      .filter((it) => it.checkVisibility() && !it.closest(".sg-announcer"))
      .map((it) => ({
        name: it.className,
        size: Number(Number.parseFloat(getComputedStyle(it).fontSize).toFixed(2)),
        isClipped: it.scrollHeight > it.clientHeight + 2,
      })),
  );

/** Plays `scene` with the default font size at 16 and at 24 px, and compares the two. */
async function assertScales(t, options, scene) {
  const measureAt = async (standard) => {
    const opened = await openPage(t, { html });
    const devtools = await opened.context.newCDPSession(opened.page);
    await devtools.send("Page.setFontSizes", { fontSizes: { standard } });
    await mount(opened.page, options);
    await scene({ ...opened, ...chatOf(opened.page) });
    assert.deepEqual(await misfits(opened.page), []);
    return measureText(opened.page);
  };
  const normal = await measureAt(16);
  const expected = normal.map(({ name, size }) => ({ name, size: size * 1.5, isClipped: false }));
  assert.deepEqual(await measureAt(24), expected);
  // An `em` size is fractional if its parent does not have the size that its rule assumes.
  assert.deepEqual(
    normal.filter(({ size }) => !Number.isInteger(size)),
    [],
  );
}

for (const name of ["steps", "outcomes", "approval", "ticketFaults", "feedback", "viewer"]) {
  test(`the text of the scene ${name} follows the browser's font size`, (t) =>
    assertScales(t, { feedback: true }, SCENES[name]));
}

test("the text of the bubble's home screen and of a cited answer follows the browser's font size", async (t) => {
  const options = { placement: "bubble", defaultOpen: true, conversationStarters: [{ label: "Returns" }] };
  await assertScales(t, options, ({ button }) => button("Returns").waitFor());
  await assertScales(t, options, async ({ server, say, button }) => {
    server.reply = (turn) => turn.cite({ title: "Guide" }).end("Yes", { follow_up_replies: ["More"] });
    await say("Hi");
    await button("More").waitFor();
  });
});

test("a monospace font has the same size as any other", async (t) => {
  const { page } = await openChat(t, { theme: { font: "monospace" } });
  assert.equal(await styleOf(page.locator(".ago-chat-widget__title"), "font-size"), "15px");
});
