// Every example of the widget's docs, run under the policy that docs/embedding.md gives.
import assert from "node:assert/strict";
import fs from "node:fs";
import { test } from "node:test";
import { build } from "esbuild";
import { chatOf, eventually, mount, openPage, styleOf } from "../support/browser.mjs";
import { startMock, ticketCall } from "../support/mock.mjs";
import { ask, embedCall, formData, offer } from "../tools/support.mjs";

const ADDRESS = "https://chat.example.com";

function examplesOf(name) {
  const doc = fs.readFileSync(new URL(`../../docs/${name}.md`, import.meta.url), "utf8");
  return [...doc.matchAll(/^```(\w*)\n(.*?)^```/gms)].map(([, language, code]) => ({ language, code }));
}

const SOURCES = examplesOf("embedding").find(({ language }) => !language).code;
const SCRIPT = `<script src="${ADDRESS}/sago.js"></script>`;
const TARGET = `<div id="chat"></div>${SCRIPT}`;

/** Opens a page that holds `html`, and then runs `script` as a module. `also` adds to the policy. */
async function open(t, { html = TARGET, script, also = "", self, imageOrigin = "" }) {
  const server = await startMock(t);
  const here = (text) => text.replaceAll(ADDRESS, server.url);
  if (script) {
    const { outputFiles } = await build({
      stdin: {
        contents: here(script.replaceAll("sago-chat/widget", `${ADDRESS}/widget.mjs`)),
        loader: "tsx",
        resolveDir: import.meta.dirname,
      },
      bundle: true,
      format: "esm",
      jsx: "automatic",
      write: false,
    });
    server.override(/example\.js$/, { type: "text/javascript", body: outputFiles[0].text });
    html += `<script type="module" src="${ADDRESS}/example.js"></script>`;
  }
  // The nonce is for the examples' own inline scripts.
  const allowed = here(SOURCES.replace("img-src", `img-src ${imageOrigin}`))
    .replaceAll("\n", " ")
    .replace("script-src", "script-src 'nonce-test'");
  const policy = `default-src 'none'; ${self ? allowed.replace("connect-src", "connect-src 'self'") : allowed} ${also} require-trusted-types-for 'script'`;
  const { page } = await openPage(t, { server, policy, html: `<!doctype html>${here(html)}` });
  const logs = [];
  page.on("console", (message) => logs.push(message.text()));
  return { page, server, logs, ...chatOf(page) };
}

async function chats({ say, shows }) {
  await say("Hi");
  await shows(["Hi", "Echo: Hi"]);
}

const STYLES = "style-src 'unsafe-inline';";
const WIDGET_PRELUDE = `import { mountChatWidget } from "sago-chat/widget"; const config = { baseUrl: "${ADDRESS}" };`;
const brandOf = (page) => styleOf(page.locator(".ago-chat-input__send"), "background-color");

/** For each page, one check for each of its examples, in order. */
const CHECKS = {
  embedding: {
    "the script": async (t, html) => chats(await open(t, { html })),

    async "the tag alone"(t, code) {
      const chat = await open(t, { html: `<body>${code}` });
      await chat.button("Open Help").click();
      await chats(chat);
    },

    "the module": async (t, script) => chats(await open(t, { html: '<div id="chat"></div>', script })),

    async "the element"(t, code) {
      const script = `import { createRoot } from "react-dom/client";
        const track = (text) => console.log(text);
        createRoot(document.querySelector("#chat")).render(${code})`;
      const chat = await open(t, { script });
      await chat.button("Attach file").waitFor();
      await chats(chat);
      await eventually(() => chat.logs.at(-1), "Hi");
    },

    async "a config in the page"(t, script) {
      const config = `<meta name="ago-base-url" content="${ADDRESS}"><script>window.AGO = { jwt: "token" }</script>`;
      const chat = await open(t, { html: config + TARGET, script });
      await chats(chat);
      assert.equal(chat.server.sent(/messages/)[0].headers.authorization, "Bearer token");
      // The script tag did not mount a second one from the same config.
      assert.equal(await chat.page.locator(".ago-chat-widget").count(), 1);
    },

    async "the policy"(t) {
      const chat = await open(t, {});
      await mount(chat.page);
      await offer(chat, ticketCall({ mode: "embed", embed_html: "<p>A form" }));
      await chat.page.frameLocator("iframe").getByText("A form").waitFor();
    },

    async "signing out"(t, code) {
      const chat = await open(t, {});
      await mount(chat.page, { config: { userEmail: "ada@example.com" } });
      await chats(chat);
      await chat.page.evaluate(code);
      await chat.shows([]);
    },
  },

  theming: {
    async "one variable"(t, code) {
      const { page } = await open(t, { html: code + SCRIPT, also: STYLES });
      await mount(page);
      assert.equal(await brandOf(page), "rgb(15, 118, 110)");
    },

    async "the option"(t, script) {
      const { page } = await open(t, { script });
      await page.getByRole("log").waitFor();
      const radius = await styleOf(page.locator(".ago-chat-widget-panel"), "border-radius");
      assert.deepEqual([await brandOf(page), radius], ["rgb(15, 118, 110)", "8px"]);
    },

    async "a pair of colours"(t, code) {
      const { page } = await open(t, { html: `<style>${code}</style>${TARGET}`, also: STYLES });
      await mount(page);
      assert.equal(await brandOf(page), "rgb(67, 56, 202)");
      await page.emulateMedia({ colorScheme: "dark" });
      await eventually(() => brandOf(page), "rgb(99, 102, 241)");
    },

    async "a part"(t, code) {
      const { page } = await open(t, { html: `<style>${code}</style>${TARGET}`, also: STYLES });
      await mount(page, { placement: "bubble", defaultOpen: true });
      const bottom = (name) => styleOf(page.locator(`.ago-chat-widget-${name}`), "bottom");
      await eventually(() => Promise.all(["launcher", "panel"].map(bottom)), ["96px", "156px"]);
    },

    async "a sheet inside"(t, script) {
      const chat = await open(t, { script });
      (await ask(chat)).end("## Title");
      assert.equal(await styleOf(chat.answers.locator("h2"), "color"), "rgb(0, 128, 128)");
    },
  },

  widget: {
    async "drawing a call"(t, script) {
      const chat = await open(t, { script });
      await offer(chat, {
        id: "s",
        type: "form",
        status: "waiting_input",
        tool_name: "pick_seat",
        arguments: { seat: "4A" },
      });
      await chat.button("Take seat 4A").click();
      await chat.page.getByText("Form submitted.").waitFor();
      assert.deepEqual(formData(chat.server), [{ seat: "4A" }]);
    },

    async tickets(t, code) {
      const chat = await open(t, { script: WIDGET_PRELUDE + code });
      await offer(chat, ticketCall({ ticket: { subject: "Late", body: "Very." } }));
      await chat.button("Send to support").click();
      await chat.page.locator(".ago-ticket-form__success").getByText("We answer within a day.").waitFor();
      await eventually(() => chat.logs.at(-1), "81 Late");
    },

    async "a receiver's success page"(t, code) {
      const chat = await open(t, { script: `${WIDGET_PRELUDE} mountChatWidget("#chat", { config });` });
      chat.server.override(/receiver/, { type: "text/html", body: code });
      await offer(chat, embedCall('<form method="post" action="/api/receiver"><button>Send it</button></form>'));
      await chat.page.frameLocator("iframe").getByRole("button").press("Enter");
      await chat.page.locator(".ago-ticket-form__success").waitFor();
    },

    async collectors(t, code) {
      // The form goes to the page's own origin.
      const chat = await open(t, { script: WIDGET_PRELUDE + code, self: true });
      await chat.page.route("**/api/callbacks", (route) => route.fulfill({ json: {} }));
      const turn = await ask(chat);
      const { name } = turn.request.body.client_functions.find(({ name }) => /update.*callback/i.test(name));
      turn
        .call({
          id: "k",
          type: "client_function",
          status: "waiting_input",
          function_name: name,
          arguments: { phone: "555" },
        })
        .end("Ok");
      await chat.page.locator(".ago-form-notice").getByText("We will be in touch.").waitFor();
      await eventually(() => chat.logs.at(-1), "callback {phone: 555}");
    },

    async feedback(t, code) {
      const chat = await open(t, { script: WIDGET_PRELUDE + code });
      await chats(chat);
      await chat.button("Not helpful").click();
      await chat.button("Too short").click();
      await chat.page.locator(".ago-feedback__send").click();
      await chat.answers.getByText("Thanks, this was reported. We read each one.").waitFor();
      await eventually(() => chat.logs.includes("m3 negative [incomplete] "));
    },
  },

  languages: {
    async "the page's language"(t, code) {
      const { page, button } = await open(t, { html: code + TARGET });
      await mount(page);
      await button("Senden").waitFor();
    },

    "the option": async (t, script) => (await open(t, { script })).button("Enviar").waitFor(),

    async "labels of your own"(t, script) {
      const chat = await open(t, { script });
      await chat.button("Skicka").waitFor();
      await offer(chat, ticketCall());
      await chat.page.getByLabel("Ämne").waitFor();
    },
  },

  markdown: {
    async "image origins"(t, code) {
      const script = `const config = { baseUrl: "${ADDRESS}" }; ${code}`;
      const { page, server, say, answers } = await open(t, { script, imageOrigin: "https://cdn.example.com" });
      await page.route("https://cdn.example.com/*", (route) => route.abort());
      server.reply = (turn) => turn.end(`![Ours](https://cdn.example.com/a.png) ![Theirs](${server.url}/b.png)`);
      await say("Hi");
      await answers.getByText("Theirs").waitFor();
      assert.deepEqual(await answers.locator("img").evaluateAll((all) => all.map((it) => it.alt)), ["Ours"]);
    },

    async renderMarkdown(t, code) {
      const script = `const element = document.body; ${code.replace("sago-chat", `${ADDRESS}/sago.mjs`)}`;
      assert.equal(await (await open(t, { script })).page.locator("strong").textContent(), "Hello");
    },
  },

  demo: {},
};

for (const [page, checks] of Object.entries(CHECKS)) {
  const examples = examplesOf(page);
  test(`each example of ${page}.md has its check`, () => assert.equal(examples.length, Object.keys(checks).length));
  for (const [index, [name, check]] of Object.entries(checks).entries()) {
    test(`${page}.md: ${name}`, (t) => check(t, examples[index].code));
  }
}
