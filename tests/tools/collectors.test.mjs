// The `forms` option: forms that the agent fills in as the conversation goes.
import assert from "node:assert/strict";
import { test } from "node:test";
import { chatOf, eventually, mount, openChat, openPage, secondTab } from "../support/browser.mjs";
import { gate } from "../support/mock.mjs";
import { ask, heard, listen, refusal } from "./support.mjs";

const schema = { properties: { seats: { type: "number" }, day: { type: "string" } }, required: ["seats", "day"] };
const stored = { name: "demo", description: "A demo", schema, submit: { via: "backend" } };
const notices = (page) => page.locator(".ago-form-notice").allTextContents();
const OPTIONS = () => ({ forms: [{ name: "demo" }], onFormSubmitted: hear("sent"), onFormError: hear("error") });

let calls = 0;
const update = (values) => ({
  id: `k${++calls}`,
  type: "client_function",
  status: "waiting_input",
  function_name: "update_demo",
  arguments: values,
});

const addFilledThread = (server) =>
  server.addThread(["Hi", { content: "Ok", tool_call_data: [{ ...update({ seats: 7 }), status: "done" }] }]);

/** The agent fills `values` in, and then says nothing. */
async function fill(chat, values) {
  const call = update(values);
  const turn = await ask(chat);
  const continued = chat.server.nextTurn();
  turn.call(call).pause(call.id);
  (await continued).end();
  await chat.button("Send").waitFor();
}

async function openWithForm(t, options, answer = { body: stored }) {
  const opened = await openPage(t, { init: listen });
  // However slow the machine, the widget does not give up waiting for the form.
  await opened.context.addInitScript(() => {
    const schedule = setTimeout;
    window.setTimeout = (run, ms, ...rest) => schedule(run, ms === 5000 ? 600_000 : ms, ...rest);
  });
  await opened.page.reload();
  opened.server.override(/GET \/forms/, answer, Infinity);
  await mount(opened.page, options);
  return { ...opened, ...chatOf(opened.page) };
}

test("the first message waits for a stored form, and a success adds a notice", async (t) => {
  const held = gate();
  const chat = await openWithForm(t, OPTIONS, () => held.then(() => ({ body: stored })));
  const { page, server, say, shows } = chat;
  await say("Hi");
  held.open();
  await shows(["Hi", "Echo: Hi"]);
  assert.equal(server.turns[0].request.body.client_functions[0].name, "update_demo");

  server.override(/forms\/submit/, refusal(502, "Not forwarded."));
  await fill(chat, { seats: 3, day: "Mon" });
  server.override(/forms\/submit/, { body: { result: { message: "See you then." } } });
  await fill(chat, { day: "Tue" });
  await eventually(() => notices(page), ["See you then."]);
  assert.deepEqual(await heard(page), [
    ["error", { name: "demo", values: { seats: 3, day: "Mon" }, error: "Not forwarded." }],
    ["sent", { name: "demo", values: { seats: 3, day: "Tue" }, result: { result: { message: "See you then." } } }],
  ]);
});

test("values come back with their thread, and never reach a new one", async (t) => {
  const { page, server, say, shows } = await openWithForm(t, OPTIONS);
  const thread = addFilledThread(server);
  await page.reload();
  const held = gate();
  await page.route(/\/forms\/demo/, (route) => held.then(() => route.continue()));
  await mount(page, { forms: [{ name: "demo" }], conversationId: thread.id });
  await shows(["Hi", "Ok"]);
  held.open();
  await say("More");
  await shows(["Hi", "Ok", "More", "Echo: More"]);
  await page.evaluate(() => widget.newConversation());
  await say("New");
  await shows(["New", "Echo: New"]);
  const told = server.turns.map(({ request }) => /"seats":7/.test(JSON.stringify(request.body.client_context)));
  assert.deepEqual(told, [true, false]);
});

test("values come back with a thread that only loads after the next answer", async (t) => {
  const { page, server } = await openPage(t);
  const { say, shows } = chatOf(page);
  const { id } = addFilledThread(server);
  server.override(new RegExp(`/${id}$`), { status: 500 });
  await mount(page, { forms: [{ name: "demo", description: "A demo", schema }], conversationId: id });
  await page.getByRole("alert").waitFor();
  await say("More");
  await shows(["Hi", "Ok", "More", "Echo: More"]);
  await say("Again");
  await eventually(() => server.turns.length, 2);
  assert.match(JSON.stringify(server.turns[1].request.body.client_context), /"seats":7/);
});

test("values come back with a thread whose request needed a fresh token", async (t) => {
  const { page, server } = await openChat(t, () => ({ config: { userJwt: "old", getUserJwt: () => "new" } }));
  await install(page);
  const { id } = addFilledThread(server);
  server.override(new RegExp(`/${id}$`), refusal(401, "Expired."));
  await page.evaluate((id) => widget.client.getConversation(id), id);
  assert.deepEqual(await page.evaluate(() => form.getValues()), { seats: 7 });
});

/** Installs a collector of the page's own, as `window.form`. */
const install = (page) =>
  page.evaluate(async (schema) => {
    window.form = (await Sago.load()).createFormCollector({ name: "demo", description: "A demo", schema });
    form.install(widget.client);
  }, schema);

for (const [what, load, leave] of [
  ["a new chat", (id) => widget.openConversation(id), () => widget.newConversation()],
  ["a sign-out", (id) => widget.client.getConversation(id), () => widget.client.updateConfig({ userEmail: null })],
]) {
  test(`a thread that arrives after ${what} fills no form`, async (t) => {
    const { page, server, say, shows } = await openChat(t, { config: { userEmail: "ada@example.com" } });
    await install(page);
    const { id } = addFilledThread(server);
    const late = gate();
    server.override(new RegExp(`/${id}$`), () => late);
    const loading = page.evaluate(load, id);
    await eventually(() => server.sent(new RegExp(`/${id}$`)).length, 1);
    await page.evaluate(leave);
    const arrived = page.waitForEvent("requestfinished", (request) => request.url().endsWith(`/${id}`));
    late.open();
    await Promise.all([loading, arrived]);
    await say("New");
    await shows(["New", "Echo: New"]);
    assert.deepEqual(await page.evaluate(() => form.getValues()), {});
  });
}

test("what the visitor put into a form outlasts a loss of the network", async (t) => {
  const { page, server, say, shows, button } = await openChat(t);
  await install(page);
  server.override(/\/stream$/, "drop", 4);
  server.reply = (turn) => turn.write("One.").cut();
  await say("Count");
  await button("Retry").waitFor();
  server.turns[0].end(" Two.");
  await page.evaluate(() => {
    form.setValues({ day: "Mon" });
    dispatchEvent(new Event("online"));
  });
  await shows(["Count", "One. Two."]);
  assert.deepEqual(await page.evaluate(() => form.getValues()), { day: "Mon" });
});

test("another tab's turn adds its values to a form, and leaves what the visitor put in here", async (t) => {
  const options = { persistConversation: true };
  const first = await openChat(t, options);
  await install(first.page);
  await fill(first, { day: "Mon" });
  await first.page.evaluate(() => form.setValues({ day: "Tue" }));

  const second = { ...first, ...(await secondTab(first, options)) };
  await install(second.page);
  await second.shows(["Please help"]);
  await fill(second, { seats: 4 });
  await eventually(() => first.page.evaluate(() => form.getValues()), { day: "Tue", seats: 4 });
  await fill(second, { day: "Wed" });
  await eventually(() => first.page.evaluate(() => form.getValues()), { day: "Wed", seats: 4 });
});

test("a notice takes the first text that there is", async (t) => {
  const options = () => ({
    formSubmittedMessage: (result) => result?.own ?? null,
    forms: [
      {
        name: "demo",
        description: "A demo",
        schema: { properties: { seats: { type: "number" } }, required: ["seats"] },
        submit: {
          via: "client",
          handler: ({ seats }) =>
            [{ own: "A", message: "x" }, "B", { message: "C", result: "x" }, { result: "D" }, {}][seats],
        },
      },
    ],
  });
  const chat = await openChat(t, options);
  for (const [seats, text] of ["A", "B", "C", "D", "Form submitted."].entries()) {
    await fill(chat, { seats });
    await eventually(() => notices(chat.page), [text]);
    await chat.page.evaluate(() => widget.newConversation());
  }
});

test("a form that does not load is reported, and the chat goes on", async (t) => {
  const { page, say, shows } = await openWithForm(t, OPTIONS, refusal(404, "No such form."));
  await say("Hi");
  await shows(["Hi", "Echo: Hi"]);
  assert.deepEqual(await heard(page), [["error", { name: "demo", values: {}, error: "No such form." }]]);
});
