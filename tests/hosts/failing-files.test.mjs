// Every file that the widget downloads fails once.
import assert from "node:assert/strict";
import fs from "node:fs";
import { test } from "node:test";
import { chatOf, eventually, mount, openChat, openPage } from "../support/browser.mjs";
import { PNG } from "../support/files.mjs";
import { gate, startMock } from "../support/mock.mjs";
import { ASK, offer } from "../tools/support.mjs";

const FILES = fs
  .readdirSync(new URL("../../dist", import.meta.url))
  .filter((name) => /-\w{8,}\.(js|wasm|bin)$/.test(name));
const isSplit = FILES.some((name) => name.startsWith("sago-tool-calls"));
const allow = [
  /answered with HTTP|WebAssembly|MIME type|dynamically imported|Failed to (fetch|load)|could not be loaded|timed out|aborted/,
];

/** Presses Try again, wherever it shows, until `locator` does. */
function persist(page, locator) {
  return eventually(async () => {
    await page
      .getByRole("alert")
      .getByRole("button", { name: "Try again" })
      .evaluateAll((all) => all[0]?.click());
    return locator.isVisible();
  });
}

for (const [how, answer] of Object.entries({
  "is refused": { status: 503 },
  "is a captive portal's page": { type: "text/html", body: "<h1>Sign in to the Wi-Fi</h1>" },
})) {
  test(`when each file at first ${how}, Try again leads to the whole chat`, async (t) => {
    const server = await startMock(t);
    for (const name of FILES) server.override(new RegExp(`/${name}$`), answer);
    const { page } = await openPage(t, { server, allow });
    const chat = { page, server, ...chatOf(page) };
    const { input, button, answers, shows } = chat;
    await page.evaluate(() => {
      const options = {
        allowFiles: true,
        allowHtml: true,
        feedback: { askWhy: true },
        language: "de",
        defaultOpen: true,
      };
      window.widget = Sago.mountChatWidget("#chat", { config: { baseUrl: SAGO_URL }, placement: "bubble", ...options });
    });
    await input.fill("A draft");
    await persist(page, button("Attach files"));
    await page.locator("[type=file]").setInputFiles({ name: "a.png", mimeType: "image/png", buffer: PNG });

    // What only decorates an answer is done without.
    server.reply = (turn) => turn.end("&alpha; <b>Bold</b>\n\n```js\nconst a = 1;\n```");
    await input.press("Enter");
    await answers.getByText("const a = 1;").waitFor();
    assert.match(await answers.textContent(), /Bold/);
    await button("Not helpful").click();
    await persist(page, page.getByText("What went wrong?"));
    if (isSplit) {
      await page.getByText("Your rating was not sent").waitFor();
      await button("Not helpful").click();
    }
    await eventually(() => server.sent(/feedback/).length, 1);

    await offer(chat, ASK);
    await persist(page, button("Confirm"));
    await page.evaluate(() => widget.showScreen("history"));
    await persist(page, button(/A draft/));

    const agent = {
      config: { agUiUrl: `${server.url}/api/agent` },
      welcomeMessage: { message: "Hi", mode: "streaming" },
    };
    await page.evaluate((options) => {
      widget.destroy();
      Sago.mountChatWidget("#chat", options);
    }, agent);
    await persist(page, answers.getByText("Hi"));
    await shows(["Hi"]);

    assert.equal(server.sent(/messages$/)[0].body.files.length, 1);
    const untried = FILES.filter((name) => /^(sago|runtime|chunk)/.test(name) && !server.files.includes(`/${name}`));
    // The extras are the client's, and the sanitizer's wasm lies behind its script.
    assert.deepEqual(
      untried.filter((name) => !/sago-(chunk|client-extras|sanitize)/.test(name)),
      [],
    );
  });
}

test("a language whose file fails leaves English, and the next mount has it", async (t) => {
  const { page, server } = await openPage(t, { allow });
  const hint = () => chatOf(page).input.getAttribute("placeholder");
  server.override(/\/de-/, { status: 503 });
  await mount(page, { language: "de" });
  assert.equal(await hint(), "Type a message...");
  await mount(page, { language: "de" });
  assert.equal(await hint(), "Nachricht schreiben …");
});

/** The test, not the clock, says when the time is up. */
function holdDeadlines() {
  window.deadlines = [];
  AbortSignal.timeout = () => deadlines[deadlines.push(new AbortController()) - 1].signal;
}
const passDeadlines = (page) => page.evaluate(() => deadlines.map((deadline) => deadline.abort()));

test("the wasm, if it stalls, is given up on, and can be tried again", async (t) => {
  const { page, server } = await openPage(t, { init: holdDeadlines });
  server.override(/\.wasm$/, gate);
  await page.evaluate(() => void Sago.mountChatWidget("#chat", { config: { baseUrl: SAGO_URL }, onLoadError() {} }));
  await eventually(() => server.files.some((name) => name.endsWith(".wasm")));
  await passDeadlines(page);
  await chatOf(page).button("Try again").click();
  await page.getByRole("log").waitFor();
});

for (const [file, text] of [
  [/entities/, "&alpha;"],
  [/sanitize.*wasm/, "<b>a</b>"],
]) {
  test(`an answer goes on as text when ${file} stalls`, async (t) => {
    const { page, server, say, shows } = await openChat(t, { allowHtml: true }, { init: holdDeadlines });
    server.override(file, gate);
    await say(text);
    await eventually(() => server.files.some((name) => file.test(name)));
    await passDeadlines(page);
    await shows([text, `Echo: ${text}`]);
  });
}

test("a lazy part that stalls is given up on, and can be tried again", { skip: !isSplit }, async (t) => {
  const chat = await openChat(t, {}, { init: holdDeadlines, allow });
  chat.server.override(/tool-calls/, gate);
  await offer(chat, ASK);
  await eventually(() => chat.server.files.some((name) => name.includes("tool-calls")));
  await passDeadlines(chat.page);
  await chat.button("Try again").click();
  await chat.button("Confirm").waitFor();
});
