// What holds for every state: it is accessible, and it fits a phone.
import assert from "node:assert/strict";
import fs from "node:fs";
import { test } from "node:test";
import { assertAccessible } from "../support/axe.mjs";
import { eventually, openChat, PHONE, PLAIN_PAGE } from "../support/browser.mjs";
import { misfits, SCENES } from "./scenes.mjs";
import { ASK, offer } from "./support.mjs";

for (const [name, scene] of Object.entries(SCENES)) {
  test(`${name} is accessible, and fits a right-to-left phone`, async (t) => {
    const html = PLAIN_PAGE.replace("<html", '<html dir="rtl"');
    const chat = await openChat(t, { feedback: true }, { html, context: PHONE });
    await scene(chat);
    await assertAccessible(chat.page, name);
    assert.deepEqual(await misfits(chat.page), []);
  });
}

const isSplit = fs.readdirSync(new URL("../../dist", import.meta.url)).some((name) => /tool-calls/.test(name));

test("a plain answer loads no lazy part, and a part that fails can be tried again", { skip: !isSplit }, async (t) => {
  const chat = await openChat(t, { feedback: true }, { allow: [/answered with HTTP 503/] });
  const { page, server, say, button } = chat;
  await say("Hi");
  await button("Helpful").waitFor();
  assert.equal(server.files.filter((file) => file.endsWith(".wasm")).length, 1);

  server.override(/ratings.*wasm/, { status: 503 });
  await button("Helpful").click();
  await eventually(() => server.files.some((file) => /ratings/.test(file)));
  await eventually(() => button("Helpful").getAttribute("aria-pressed"), "false");
  await button("Helpful").click();
  await eventually(() => server.sent(/feedback/).length, 1);

  server.override(/tool-calls.*wasm/, { status: 503 });
  await offer(chat, ASK);
  await page.getByRole("alert").getByText("could not be loaded").waitFor();
  await button("Try again").click();
  await button("Confirm").waitFor();
});
