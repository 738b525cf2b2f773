import assert from "node:assert/strict";
import fs from "node:fs";
import path from "node:path";
import { test } from "node:test";
import { buildSync } from "esbuild";
import { assertAccessible } from "../support/axe.mjs";
import { chatOf, eventually, mount, openChat, openPage, PLAIN_PAGE, styleOf } from "../support/browser.mjs";
import { gate, startMock, ticketCall } from "../support/mock.mjs";

const root = path.resolve(import.meta.dirname, "../..");
const pageIn = (tag) => ({ html: PLAIN_PAGE.replace('lang="en"', `lang="${tag}"`) });
const hintOf = (page) => chatOf(page).input.getAttribute("placeholder");
const languageFiles = (server) =>
  server.files.flatMap((file) => file.match(/^\/(languages|[a-z]{2}(?:-han[st])?)-[A-Z2-7]{8}\.js$/)?.[1] ?? []);

async function importSource(file) {
  const { outputFiles } = buildSync({
    entryPoints: [path.join(root, file)],
    bundle: true,
    format: "esm",
    write: false,
  });
  return import(`data:text/javascript,${encodeURIComponent(outputFiles[0].text)}`);
}

test("each tag gets its language", async (t) => {
  const { page } = await openPage(t);
  for (const [tags, hint] of [
    [["ar", "ar-EG"], "اكتب رسالة…"],
    [["de", "DE-at", "de-CH-1996"], "Nachricht schreiben …"],
    [["es-419"], "Escribe un mensaje…"],
    [["fr-CA"], "Écrivez un message…"],
    [["hi"], "संदेश लिखें…"],
    [["ja-JP"], "メッセージを入力…"],
    [["ko"], "메시지를 입력하세요…"],
    [["pt", "pt-BR", " pt_BR ", "pt-PT"], "Digite uma mensagem…"],
    [["ru"], "Введите сообщение…"],
    [["zh", "zh-CN", "zh-SG", "zh-Hans-HK"], "输入消息…"],
    [["zh-TW", "zh-HK", "zh-Hant"], "輸入訊息…"],
    [["en-GB", "sv", "hi-Latn", "und", "", "not a tag", "constructor"], "Type a message..."],
  ]) {
    for (const language of tags) {
      await mount(page, { language });
      assert.equal(await hintOf(page), hint, language);
    }
  }
});

test("the nearest `lang` decides, the option beats it, and the page's own labels beat both", async (t) => {
  const { page, server } = await openChat(t, {}, pageIn("de"));
  assert.equal(await hintOf(page), "Nachricht schreiben …");
  assert.deepEqual(languageFiles(server), ["languages", "de"]);
  await page.locator("main").evaluate((main) => main.setAttribute("lang", "ko"));
  await mount(page);
  assert.equal(await hintOf(page), "메시지를 입력하세요…");
  await mount(page, { language: "en" });
  assert.equal(await hintOf(page), "Type a message...");
  await mount(page, { language: "ru", labels: { send: "Вперёд" } });
  assert.equal(await hintOf(page), "Введите сообщение…");
  await chatOf(page).button("Вперёд").waitFor();
});

test("an English page fetches no language", async (t) => {
  const { page, server, button } = await openChat(t, { placement: "bubble" }, pageIn("en-US"));
  await button("Hello, how can I help you today?").waitFor();
  assert.deepEqual(server.files, ["/sago.js"]);
  await page.evaluate(() => widget.ready);
  assert.deepEqual(languageFiles(server), []);
});

test("a closed launcher and its teaser are translated, with no wasm", async (t) => {
  const { server, button } = await openChat(t, { placement: "bubble" }, pageIn("es"));
  await button("Hola, ¿en qué puedo ayudarte?").waitFor();
  await button("Abrir Chat").waitFor();
  assert.equal(server.files.length, 3);
});

for (const file of ["languages", "de"]) {
  test(`if ${file}.js fails to download, the chat works in English`, async (t) => {
    const server = await startMock(t);
    server.override(new RegExp(`^GET /${file}-`), { status: 503 });
    const { page, say, shows } = await openChat(t, {}, { server, ...pageIn("de") });
    assert.equal(await hintOf(page), "Type a message...");
    await say("Hallo");
    await shows(["Hallo", "Echo: Hallo"]);
  });
}

test("a browser with no WebAssembly is told so in its language", async (t) => {
  const init = () => delete window.WebAssembly;
  const { page } = await openPage(t, { init, allow: [/WebAssembly/], ...pageIn("de") });
  await page.evaluate(() => void Sago.mountChatWidget("#chat", { config: { baseUrl: SAGO_URL } }));
  await page.getByText("Der Chat konnte nicht geladen werden.").waitFor();
});

test("a download that never ends does not hold the chat for ever", async (t) => {
  const { page, server } = await openPage(t, pageIn("de"));
  server.override(/^GET \/de-/, gate);
  await page.clock.install();
  await page.evaluate(() => {
    window.widget = Sago.mountChatWidget("#chat", { config: { baseUrl: SAGO_URL } });
  });
  await page.clock.runFor(8000);
  await page.evaluate(() => widget.ready);
  assert.equal(await hintOf(page), "Type a message...");
});

test("Arabic runs right to left on any page, and is accessible", async (t) => {
  const { page, say, shows, questions } = await openChat(t, { language: "ar" });
  await say("مرحبا");
  await shows(["مرحبا", "Echo: مرحبا"]);
  assert.equal(await styleOf(questions, "direction"), "rtl");
  assert.ok(await questions.evaluate((question) => question.matches(":lang(ar)")));
  await assertAccessible(page);
});

test("ages take each language's plural forms, unless the page has its own text", async (t) => {
  const { page, server } = await openPage(t);
  for (const days of [21, 7, 5, 2]) {
    server.addThread(["Hi"], { last_message_at: new Date(Date.now() - (days + 0.5) * 86_400_000).toISOString() });
  }
  for (const [options, ages] of [
    [{}, ["2d ago", "5d ago", "1 week ago", "3 weeks ago"]],
    [{ language: "ru" }, ["2 дня назад", "5 дней назад", "1 неделю назад", "3 недели назад"]],
    [{ language: "de", labels: { timeAgo: { days: "{n} T" } } }, ["2 T", "5 T", "vor 1 Woche", "vor 3 Wochen"]],
  ]) {
    await mount(page, { placement: "bubble", defaultOpen: true, ...options });
    await page.evaluate(() => widget.showScreen("history"));
    await eventually(() => page.locator(".ago-chat-widget__thread-age").allTextContents(), ages);
  }
});

test("no English is left in a Japanese widget", async (t) => {
  const options = { placement: "bubble", defaultOpen: true, allowFiles: true };
  const { page, server, say, button } = await openChat(t, options, pageIn("ja"));
  const assertNoEnglish = async () => {
    const texts = await page
      .locator(".sg-root")
      .evaluate((root) => [
        root.textContent,
        ...[...root.querySelectorAll("*")].flatMap((node) =>
          ["aria-label", "title", "alt", "placeholder"].map((name) => node.getAttribute(name)),
        ),
      ]);
    assert.equal(
      texts
        .join(" ")
        .replaceAll("name@example.com", "")
        .match(/[a-z]{2,}/gi),
      null,
    );
  };
  await page.getByText("何かお困りですか？").waitFor();
  await assertNoEnglish();

  server.config.permissions[0].ticket_form = { id: "help", show_priority: true, show_typology: true };
  server.reply = (turn) => turn.cite({ title: "資料", url: "https://docs.test/" }).end("```\n一\n```");
  await say("一");
  await button("役に立った").waitFor();
  server.reply = (turn) => turn.end("", { status: "ERROR" });
  await say("二");
  await page.getByText("問題が発生しました").waitFor();
  server.reply = (turn) => turn.call(ticketCall({ ticket: { subject: "件" } })).end("どうぞ");
  await say("三");
  await page.locator(".ago-ticket-form__submit").click();
  await page.getByText("メールアドレスを入力してください").waitFor();
  await assertNoEnglish();

  await page.evaluate(() => widget.showScreen("history"));
  await page.locator(".ago-chat-widget__thread-age").waitFor();
  await assertNoEnglish();
});

test("each translation keeps every placeholder, and the docs list every label", async () => {
  const toolCalls = JSON.parse(fs.readFileSync(path.join(root, "js/labels/tool-calls.json"), "utf8"));
  const ENGLISH = { ...(await importSource("js/labels/english.ts")).ENGLISH, ...toolCalls };
  const placeholders = (table) => Object.entries(table).map(([key, text]) => [key, text.match(/\{\w+\}/g)?.sort()]);
  for (const file of fs.readdirSync(path.join(root, "js/labels/translations"))) {
    const { default: labels } = await importSource(`js/labels/translations/${file}`);
    assert.deepEqual(new Map(placeholders(labels)), new Map(placeholders(ENGLISH)), file);
  }
  const docs = fs.readFileSync(path.join(root, "docs/languages.md"), "utf8");
  const unlisted = Object.keys(ENGLISH).filter((key) => !docs.includes(`\`${key}\``));
  assert.deepEqual(unlisted, []);
});

test("file sizes and the CORS hint are in the visitor's language, whatever the browser calls its own", async (t) => {
  const init = () => Object.defineProperty(navigator, "language", { value: "ru-RU@posix" });
  const { page, server, say } = await openChat(t, {}, { ...pageIn("ru"), init });
  const attachments = [70, 1536, 5 * 2 ** 20].map((file_size) => ({ name: "a", file_size }));
  await page.evaluate((id) => widget.openConversation(id), server.addThread([{ attachments }, "Ok"]).id);
  await eventually(() => page.locator(".ago-message__file-size").allTextContents(), ["70 байт", "1,5 кБ", "5 МБ"]);

  await mount(page, { config: { agUiUrl: `${server.url}/api/agent` } });
  server.override(/agent$/, "drop");
  await say("Hi");
  assert.match(await page.getByRole("alert").textContent(), /^[^a-z]+\(CORS\)[^a-z]+$/);
});
