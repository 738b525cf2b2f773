// A reply that the agent does not get must not show as accepted.
import assert from "node:assert/strict";
import { test } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import { finished, interrupted, say } from "../ag-ui/support/agent.mjs";
import { eventually } from "../support/browser.mjs";
import { BACKENDS, openAgentChat } from "./backends.mjs";

const EXPIRED = "Expired. Your answer was not used.";
const PAST = "2001-01-01T02:00:00+02:00";

const createConfirmation = (id, expiresAt) => ({ id, reason: "confirmation", message: `Do ${id}?`, expiresAt });
const getOutcomes = (page) => page.locator(".ago-toolcall-status__verdict").allTextContents();
const getStatuses = (input) => input.resume.map(({ status }) => status);
const pauseOnce = (getInterrupts) => (index) =>
  index === 0 ? [interrupted(...getInterrupts())] : [...say(`m${index}`, "Done."), finished()];

for (const backend of BACKENDS) {
  test(`${backend}: a confirmation and a form that are answered after expiresAt show as expired`, async (t) => {
    const responseSchema = { type: "object", properties: { size: { type: "string", default: "M" } } };
    const interrupts = [
      createConfirmation("a", PAST),
      { id: "b", reason: "input_required", responseSchema, expiresAt: PAST },
      createConfirmation("c", "2999-01-01T00:00:00Z"),
    ];
    const chat = await openAgentChat(
      t,
      backend,
      pauseOnce(() => interrupts),
    );
    const { page, button, inputs } = chat;
    await chat.say("Go");
    await button("Confirm").first().click();
    await eventually(() => getOutcomes(page), [EXPIRED]);
    await button("Submit").click();
    await eventually(() => getOutcomes(page), [EXPIRED, EXPIRED]);
    await button("Confirm").click();
    await button("Copy answer").waitFor();
    assert.deepEqual(getStatuses(inputs[1]), ["cancelled", "cancelled", "resolved"]);
    assert.deepEqual(await getOutcomes(page), [EXPIRED, EXPIRED, "Confirmed"]);
    await chat.reload();
    await eventually(() => getOutcomes(page), [EXPIRED, EXPIRED, "Confirmed"]);
  });

  test(`${backend}: a confirmation that expires while another is open shows as expired`, async (t) => {
    let deadline;
    const getInterrupts = () => {
      deadline = Date.now() + 3000;
      return [createConfirmation("a", new Date(deadline).toISOString()), createConfirmation("b")];
    };
    const chat = await openAgentChat(t, backend, pauseOnce(getInterrupts));
    const { page, button, inputs } = chat;
    await chat.say("Go");
    await button("Confirm").first().click();
    await eventually(() => button("Confirm").count(), 1);
    await sleep(Math.max(0, deadline - Date.now()) + 10);
    await button("Confirm").click();
    await button("Copy answer").waitFor();
    assert.deepEqual(getStatuses(inputs[1]), ["cancelled", "resolved"]);
    await eventually(() => getOutcomes(page), [EXPIRED, "Confirmed"]);
  });

  test(`${backend}: a confirmation whose pause is then abandoned does not show as confirmed`, async (t) => {
    const getInterrupts = () => [createConfirmation("a"), createConfirmation("b")];
    const chat = await openAgentChat(t, backend, pauseOnce(getInterrupts));
    const { page, button, inputs } = chat;
    await chat.say("Go");
    await button("Confirm").first().click();
    await eventually(() => getOutcomes(page), ["Confirmed"]);
    await chat.say("Never mind");
    await button("Copy answer").waitFor();
    assert.deepEqual(getStatuses(inputs[1]), ["cancelled", "cancelled"]);
    const expected = Array(2).fill("No longer needs an answer");
    await eventually(() => getOutcomes(page), expected);
    await chat.reload();
    await eventually(() => getOutcomes(page), expected);
  });
}
