// Which files the composer takes.
import assert from "node:assert/strict";
import fs from "node:fs";
import os from "node:os";
import path from "node:path";
import { test } from "node:test";
import { eventually, openChat } from "../support/browser.mjs";
import { writeFiles } from "../support/server.mjs";

const getChips = (page) => page.locator(".ago-chat-input__file").allTextContents();

test("the bubble takes HEIC and AVIF photos, Markdown and other documents", async (t) => {
  const { page, server, button } = await openChat(t, { placement: "bubble", defaultOpen: true, allowFiles: true });
  const types = {
    "a.heic": "image/heic",
    "b.avif": "image/avif",
    "readme.md": "text/markdown",
    "c.odt": "application/vnd.oasis.opendocument.text",
    "d.yaml": "application/yaml",
  };
  const files = Object.entries(types).map(([name, mimeType]) => ({ name, mimeType, buffer: Buffer.from("x") }));
  await page.locator("input[type=file]").setInputFiles(files);
  await eventually(() => getChips(page), Object.keys(types));
  await button("Send").click();
  await eventually(() => server.sent(/POST \/messages/)[0]?.body.files.map(({ name }) => name), Object.keys(types));
});

test("a dropped directory is rejected by name, and the files dropped with it are sent", async (t) => {
  const root = fs.mkdtempSync(path.join(os.tmpdir(), "sago-"));
  t.after(() => fs.rmSync(root, { recursive: true }));
  writeFiles(root, { "receipts/may.txt": "May", "note.txt": "Note", LICENSE: "" });
  const { page, context, server, input, button, say, shows } = await openChat(t, { allowFiles: true });
  await button("Attach file").waitFor();

  // Only a drop that the browser itself dispatches carries directory entries.
  const session = await context.newCDPSession(page);
  const { x, y } = await input.boundingBox();
  const files = ["note.txt", "receipts", "LICENSE"].map((name) => path.join(root, name));
  const data = { items: [], files, dragOperationsMask: 1 };
  for (const type of ["dragEnter", "dragOver", "drop"]) {
    await session.send("Input.dispatchDragEvent", { type, x: x + 5, y: y + 5, data });
  }
  await eventually(() => getChips(page), ["note.txt", "LICENSE"]);
  assert.equal(await page.getByRole("alert").textContent(), "receipts is a folder. Attach the files in it instead.");
  await say("Here");
  await shows(["Here", "Echo: Here"]);
  assert.deepEqual(await Promise.all(server.requests[0].body.files.map((file) => file.text())), ["Note", ""]);
});
