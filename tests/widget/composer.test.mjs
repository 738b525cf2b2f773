import assert from "node:assert/strict";
import { test } from "node:test";
import { eventually, openChat } from "../support/browser.mjs";
import { PNG } from "../support/files.mjs";

const chips = (page) => () => page.locator(".ago-chat-input__file").allTextContents();

/** Pastes or drops files, each given as `[name, type, size]`. */
const bring = (input, how, files) =>
  input.evaluate(
    (target, [how, files]) => {
      const data = new DataTransfer();
      for (const [name, type, size] of files) data.items.add(new File([new Uint8Array(size)], name, { type }));
      const init = { bubbles: true, cancelable: true, composed: true, clipboardData: data, dataTransfer: data };
      return target.dispatchEvent(how === "paste" ? new ClipboardEvent(how, init) : new DragEvent(how, init));
    },
    [how, files],
  );

test("Shift+Enter breaks the line, the box grows to its limit, and the text shows as typed", async (t) => {
  const { input, shows, button, say } = await openChat(t);
  const height = async () => (await input.boundingBox()).height;
  const oneLine = await height();
  await say(" \n ");
  assert.ok(await button("Send").isDisabled());
  await input.fill("**a** <b>");
  await input.press("Shift+Enter");
  assert.equal(await height(), oneLine + 24);
  await input.pressSequentially("c");
  await input.press("Enter");
  await shows(["**a** <b>\nc", "Echo: a <b>c"]);
  assert.equal(await height(), oneLine);
  await input.fill("line\n".repeat(30));
  assert.equal(await height(), 110);
});

test("Enter that belongs to an input method does not send", async (t) => {
  const { input, shows } = await openChat(t);
  await input.fill("にほん");
  await input.evaluate((area) => {
    const enter = (init) => area.dispatchEvent(new KeyboardEvent("keydown", { key: "Enter", bubbles: true, ...init }));
    enter({ isComposing: true, keyCode: 13 });
    area.dispatchEvent(new CompositionEvent("compositionend"));
    enter({ keyCode: 229 });
  });
  assert.equal(await input.inputValue(), "にほん");
  await input.press("Enter");
  await shows(["にほん", "Echo: にほん"]);
});

test("pasted and dropped files are all kept, even under one name, and can go without text", async (t) => {
  const { page, server, input, button, shows } = await openChat(t, { allowFiles: true });
  await button("Attach file").waitFor();
  await bring(input, "paste", [["image.png", "image/png", 1]]);
  await bring(input, "paste", [["image.png", "image/png", 2]]);
  assert.equal(await bring(input, "drop", [["notes.txt", "text/plain", 3]]), false);
  await eventually(chips(page), ["image.png", "image.png", "notes.txt"]);
  await button("Send").click();
  await shows(["Echo:"]);
  assert.deepEqual(
    server.requests[0].body.files.map(({ size }) => size),
    [1, 2, 3],
  );
  await eventually(chips(page), []);
});

test("a removed file can be picked again, and previews at once", async (t) => {
  const { page, button } = await openChat(t, { allowFiles: true });
  for (let round = 0; round < 2; round++) {
    const [chooser] = await Promise.all([page.waitForEvent("filechooser"), button("Attach file").click()]);
    await chooser.setFiles({ name: "a.png", mimeType: "image/png", buffer: PNG });
    await eventually(() => page.locator(".ago-chat-input__file img").evaluate((image) => image.naturalWidth), 1);
    assert.equal(await page.locator("input[type=file]").inputValue(), "");
    await button("Remove a.png").click();
    await eventually(chips(page), []);
  }
});

test("files past a limit are refused by name, before any upload", async (t) => {
  const { page, server, input, button } = await openChat(t, {
    placement: "bubble",
    defaultOpen: true,
    allowFiles: true,
  });
  const alert = () => page.getByRole("alert").textContent();
  await button("Attach files").waitFor();
  await bring(input, "drop", [
    ["limit.pdf", "application/pdf", 10 * 2 ** 20],
    ["huge.pdf", "application/pdf", 10 * 2 ** 20 + 1],
    ["run.exe", "application/x-msdownload", 1],
  ]);
  await eventually(alert, "huge.pdf is larger than 10 MB. run.exe is not a type of file that can be sent.");
  await bring(
    input,
    "drop",
    [1, 2, 3, 4, 5, 6].map((name) => [name, "", 1]),
  );
  await eventually(alert, "You can attach up to 5 files.");
  await eventually(chips(page), ["limit.pdf", "1", "2", "3", "4"]);
  await page.getByRole("alert").getByRole("button").click();
  await eventually(() => page.getByRole("alert").count(), 0);
  assert.deepEqual(server.sent(/^POST/), []);
});

test("without `allowFiles` nothing is taken", async (t) => {
  const { page, input } = await openChat(t);
  assert.equal(await bring(input, "paste", [["image.png", "image/png", 1]]), true);
  assert.equal(await page.locator("input[type=file]").count(), 0);
});
