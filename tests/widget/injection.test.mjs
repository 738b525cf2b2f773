// Markup in each field that a server or a model controls stays text. The page has no policy that would stop it.
import assert from "node:assert/strict";
import { test } from "node:test";
import { call, finished, interrupted, result, STARTED, say as text } from "../ag-ui/support/agent.mjs";
import { chatOf, eventually, mount, openPage, PHONE } from "../support/browser.mjs";
import { startMock, ticketCall } from "../support/mock.mjs";
import { misfits } from "../tools/scenes.mjs";
import { ASK, ask, embedCall, offer, refusal, withForm } from "../tools/support.mjs";

const MARKUP = `"'></textarea><img data-evil src=/evil onerror=pwned=1><script data-evil>pwned=1</script>`;
const URLS = [
  "javascript:pwned=1",
  " \tJaVa\nScRiPt:pwned=1",
  "\u0001javascript:pwned=1",
  "data:text/html,<script>opener.pwned=1</script>",
  "vbscript:pwned",
];

const agentSays = ({ server }, ...events) => {
  const body = [STARTED, ...events.flat()].map((event) => `data: ${JSON.stringify(event)}\n\n`).join("");
  server.override(/agent$/, { type: "text/event-stream", body });
};

const schemaOf = (evil) => ({
  type: "object",
  properties: {
    a: { title: evil("title"), description: evil("description"), enum: [evil("choice")] },
    b: { type: "array", items: { enum: [evil("item")] } },
    c: { type: "string", format: "textarea", default: evil("long default") },
    d: { type: "string", default: evil("default"), format: MARKUP },
  },
});

const linksOf = (evil) =>
  `${evil("text")}\n\n${URLS.map((url) => `[a](<${url}>) ![a](<${url}>)`).join(" ")} ![a](/evil)`;

/** `evil(name)` gives a string that must then show, whole. */
const AGO = {
  async "an answer"(chat, evil) {
    const turn = await ask(chat);
    turn.frame({ agent: { id: MARKUP, name: MARKUP, display_name: evil("agent") } });
    turn.cite(...URLS.map((url, index) => ({ title: evil(`source ${index}`), url })));
    turn.end(linksOf(evil), { follow_up_replies: [evil("reply")] });
  },

  async steps(chat, evil) {
    const turn = await ask(chat);
    for (const type of ["status_message", "progress_indicator", "mcp_ui_resource"]) {
      const texts = { tool_display_name: evil(`${type} name`), message: evil(type), data: { html: MARKUP } };
      turn.call({ id: type + MARKUP, type, status: MARKUP, display_mode: "both", ...texts });
    }
    turn.call({ id: "r", type: "reasoning", message: evil("thought") }).call({ id: "u", type: evil("type") });
    turn.call({ id: "n", type: "status_message", tool_name: evil("tool", true) }).end("Hi");
  },

  async "a confirmation and its refusal"(chat, evil) {
    await offer(chat, { ...ASK, message: evil("question"), arguments: { [evil("key", true)]: evil("value") } });
    chat.server.override(/confirm/, refusal(400, evil("refusal"), { code: MARKUP }));
    await chat.button("Confirm").click();
  },

  async "a held function"(chat, evil) {
    await chat.page.evaluate(() => widget.client.updateConfig({ approvalPolicy: () => true }));
    const held = { id: "k", type: "client_function", status: "waiting_input", function_name: evil("function") };
    (await ask(chat)).call({ ...held, arguments: { a: evil("argument") } }).pause("k");
  },

  async "a form and its refusal"(chat, evil) {
    await offer(chat, { id: "f", type: "form", message: evil("heading"), form_schema: schemaOf(evil) });
    chat.server.override(/submit/, { body: { status: "error", error: evil("refusal") } });
    await chat.button("Submit").click();
  },

  async "a ticket form"(chat, evil) {
    const option = { id: MARKUP, name: evil("option"), message: evil("note"), message_type: MARKUP, default: true };
    const fields = [
      { id: MARKUP, title: evil("field"), options: [option] },
      { id: "b", type: MARKUP, title: "B" },
    ];
    withForm(chat.server, { id: MARKUP, fields });
    const ticket = { subject: evil("subject"), body: evil("body"), custom_fields: { b: evil("prefill") } };
    await offer(chat, ticketCall({ message: evil("banner"), ticket }));
  },

  async "a config that is refused"(chat, evil) {
    chat.server.override(/config/, refusal(500, evil("config")));
    await offer(chat, ticketCall());
  },

  async "a filed ticket"(chat, evil) {
    const filed = (url, id) =>
      ticketCall({ id: `${id}`, data: { success: true, ticket: { ticket_id: MARKUP, ticket_url: url } } });
    await offer(chat, ...[...URLS, `javascript:${evil("url")}`].map(filed));
  },

  async "a third party's form"(chat, evil) {
    const html = "<p>Form</p><script>try { parent.pwned = 1 } catch {}</script>";
    await offer(chat, embedCall(html, { embed_description: evil("description") }));
    await chat.page.frameLocator("iframe").getByText("Form").waitFor();
  },

  async errors({ server, say, answers }, evil) {
    for (const [index, url] of URLS.entries()) {
      server.override(/messages$/, refusal(400, evil(`error ${index}`), { doc_url: url }));
      await say("Hi");
      await answers.nth(index).getByRole("alert").waitFor();
    }
  },

  async "a stored thread"({ server, page }, evil) {
    const file = (file_url, index) => ({
      name: evil(`file ${index}`),
      content_type: `image/${MARKUP}`,
      is_safe_image: true,
      file_url,
    });
    const impostor = { name: evil("impostor"), content_type: "image/svg+xml", file_url: "/evil" };
    const question = { content: evil("question"), attachments: [...URLS.map(file), impostor], created_at: MARKUP };
    const { id } = server.addThread([question, { content: evil("answer"), agent: { name: evil("agent") } }]);
    await page.evaluate((id) => widget.openConversation(id), id);
  },

  async "a picked file"({ page }, evil) {
    const files = [
      { name: evil("picked"), mimeType: "text/html", buffer: Buffer.from(MARKUP) },
      { name: evil("refused"), mimeType: "image/svg+xml", buffer: Buffer.from(MARKUP) },
    ];
    await page.locator("[type=file]").setInputFiles(files);
  },

  async "a collector's notice"({ page }, evil) {
    const submission = { name: MARKUP, values: {}, result: { message: evil("notice") } };
    await page.evaluate((submission) => {
      widget.showScreen("chat");
      widget.client.internals().host.events.emit("form:submitted", submission);
    }, submission);
  },

  async "a thread's title"({ server, page }, evil) {
    server.addThread([], { id: MARKUP, title: evil("title"), last_message_at: MARKUP });
    await page.evaluate(() => widget.showScreen("history"));
  },
};

const AG_UI = {
  async "an answer"(chat, evil) {
    const sources = URLS.map((url, index) => ({ id: `${index}`, title: evil(`source ${index}`), url }));
    const custom = (name, value) => ({ type: "CUSTOM", name, value });
    agentSays(
      chat,
      text(MARKUP, linksOf(evil)),
      custom("sources", sources),
      custom("follow_up_replies", [evil("reply")]),
      finished(),
    );
    await chat.say("Hi");
  },

  async steps(chat, evil) {
    const stepName = evil("step", true);
    agentSays(
      chat,
      ["STEP_STARTED", "STEP_FINISHED"].map((type) => ({ type, stepName })),
      call("c", evil("tool", true), JSON.stringify({ a: MARKUP })),
      result("c", MARKUP),
      { type: "REASONING_MESSAGE_CHUNK", messageId: "r", delta: evil("thought") },
      { type: "ACTIVITY_SNAPSHOT", messageId: "a", activityType: evil("activity", true), content: { html: MARKUP } },
      finished(),
    );
    await chat.say("Hi");
  },

  async interrupts(chat, evil) {
    const approval = { id: MARKUP, reason: "tool_call", toolCallId: "c", message: evil("question") };
    const form = { id: "f", reason: "input_required", message: evil("heading"), responseSchema: schemaOf(evil) };
    agentSays(chat, call("c", "pay", JSON.stringify({ to: evil("argument") })), interrupted(approval, form));
    await chat.say("Hi");
  },

  async "a ticket form"(chat, evil) {
    agentSays(
      chat,
      call("c", "ago_ticketing", JSON.stringify({ subject: evil("subject"), body: evil("body") })),
      finished(),
    );
    await chat.say("Hi");
  },

  async "an error"(chat, evil) {
    agentSays(chat, { type: "RUN_ERROR", code: MARKUP, message: evil("error") });
    await chat.say("Hi");
  },
};

/** What the widget says, and all in it that could run or fetch. */
const inspect = (page) =>
  page.evaluate(() => {
    const all = [...widget.element.shadowRoot.querySelectorAll("*")];
    const isUnsafe = (node, { name, value }) =>
      /^(on|data-evil|srcdoc)/.test(name) ||
      (/^(href|src|action)$/.test(name) && !/^(http|blob):$/.test(URL.parse(value, location)?.protocol)) ||
      node.matches("script, img[src*=evil]");
    return {
      said: [widget.element.shadowRoot.textContent, ...all.map((node) => node.value)].join(),
      unsafe: all.filter((node) => [...node.attributes].some((it) => isUnsafe(node, it))).map((node) => node.outerHTML),
      hasRun: "pwned" in window,
    };
  });

for (const [wire, stories] of Object.entries({ AGO, "AG-UI": AG_UI })) {
  test(`over ${wire}, markup stays text`, async (t) => {
    const server = await startMock(t);
    const { page } = await openPage(t, { server, policy: "", context: PHONE });
    await page.evaluate((wire) => {
      window.config = wire === "AGO" ? {} : { agUiUrl: `${SAGO_URL}/api/agent`, onTicket() {} };
    }, wire);
    await mount(page, () => ({
      config,
      placement: "bubble",
      defaultOpen: true,
      showAgentName: true,
      allowFiles: true,
    }));

    for (const [name, story] of Object.entries(stories)) {
      await t.test(`in ${name}`, async () => {
        await page.evaluate(() => widget.newConversation());
        const planted = [];
        // The long word must wrap. A name that is made into a title has its dashes turned to spaces.
        const evil = (field, isTitled) => {
          const value = `${MARKUP}${"w".repeat(80)}${field}`;
          planted.push(isTitled ? value.replaceAll("-", " ") : value);
          return value;
        };
        await story({ page, server, ...chatOf(page) }, evil);
        const missing = ({ said }) => planted.filter((value) => !said.includes(value));
        await eventually(() => inspect(page).then(missing), []);
        const { unsafe, hasRun } = await inspect(page);
        assert.deepEqual([unsafe, hasRun, await misfits(page)], [[], false, []]);
      });
    }

    await t.test("and the check notices markup that did not", async () => {
      await page.evaluate(
        (markup) => widget.element.shadowRoot.firstChild.insertAdjacentHTML("beforeend", markup),
        MARKUP,
      );
      await eventually(() => inspect(page).then(({ unsafe, hasRun }) => [unsafe.length, hasRun]), [2, true]);
    });
  });
}
