// A page function runs only with arguments that satisfy its schema.
import assert from "node:assert/strict";
import { test } from "node:test";
import { call, finished, say } from "../ag-ui/support/agent.mjs";
import { eventually } from "../support/browser.mjs";
import { BACKENDS, openAgentChat } from "./backends.mjs";

const PAY = {
  name: "pay",
  description: "Pays",
  parameters: {
    type: "object",
    properties: {
      amount: { type: "number", exclusiveMinimum: 0 },
      currency: { type: "string", enum: ["EUR", "USD"] },
      account: { type: "string", pattern: "^[A-Z]{2}\\d+$" },
    },
    required: ["amount", "currency", "account"],
  },
};
const INVALID = { amount: "-5", currency: "XXX", account: "none" };
const VALID = { amount: 5, currency: "EUR", account: "DE44" };
const ERROR =
  'The function did not run, because its arguments are invalid. "amount" must be of type number. ' +
  '"currency" must be one of ["EUR","USD"]. "account" must match the pattern ^[A-Z]{2}\\d+$.';

const registerPay = (page, requiresApproval) =>
  page.evaluate(
    (definition) => {
      window.CALLS = [];
      widget.client.registerFunction({ ...definition, handler: (args) => CALLS.push(args) });
    },
    { ...PAY, requiresApproval },
  );

const callInTurn = (name, argumentList) => (index) => [
  ...(argumentList[index] ? call(`c${index}`, name, JSON.stringify(argumentList[index])) : say("m", "Done.")),
  finished(),
];

for (const backend of BACKENDS) {
  for (const requiresApproval of [false, true]) {
    const target = requiresApproval ? "an approval card" : "the handler";
    test(`${backend}: invalid arguments never reach ${target}, and the model can correct them`, async (t) => {
      const chat = await openAgentChat(t, backend, callInTurn("pay", [INVALID, VALID]));
      const { page, inputs, button } = chat;
      await registerPay(page, requiresApproval);
      await chat.say("Pay");
      await eventually(() => inputs[1]?.messages.at(-1).error, ERROR);
      if (requiresApproval) {
        await page.locator(".ago-approval").getByText("DE44").waitFor();
        await button("Approve").click();
      }
      await button("Copy answer").waitFor();
      assert.deepEqual(await page.evaluate(() => CALLS), [VALID]);
    });
  }
}

test("executeClientFunction rejects invalid arguments", async (t) => {
  const { page } = await openAgentChat(t, "AG-UI", () => []);
  await registerPay(page, false);
  const execute = (args) => widget.client.executeClientFunction("pay", args).catch((it) => [it.code, it.message]);
  assert.deepEqual(await page.evaluate(execute, INVALID), ["function_error", ERROR]);
  assert.equal(await page.evaluate(execute, VALID), 1);
});

test("a form collector and the page's controls still take the valid part of their arguments", async (t) => {
  const schema = { properties: { seats: { type: "number" }, plan: { type: "string", enum: ["solo"] } } };
  const args = JSON.stringify({ seats: "3", plan: "gold" });
  const respond = (index) => [
    ...(index ? say("m", "Done.") : [...call("a", "update_demo", args), ...call("b", "setPageState", args)]),
    finished(),
  ];
  const chat = await openAgentChat(t, "AG-UI", respond);
  await chat.page.evaluate(async (schema) => {
    window.form = (await Sago.load()).createFormCollector({ name: "demo", description: "A demo", schema });
    form.install(widget.client);
    window.CALLS = [];
    const set = (value) => void CALLS.push(value);
    widget.client.registerPageStateFunction([
      { name: "seats", description: "Seats", schema: { type: "number" }, set },
      { name: "plan", description: "Plan", schema: { type: "string" }, set },
    ]);
  }, schema);
  await chat.say("Go");
  await chat.button("Copy answer").waitFor();
  assert.deepEqual(await chat.page.evaluate(() => [form.getValues(), CALLS]), [{ seats: 3 }, ["gold"]]);
});
