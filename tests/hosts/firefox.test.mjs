// The main flow in a stock Firefox, which Playwright cannot drive, against the real server.
import assert from "node:assert/strict";
import { test } from "node:test";
import puppeteer from "puppeteer-core";
import { eventually, onPath } from "../support/browser.mjs";
import { startMainFlowSite } from "./main-flow.mjs";

test("in Firefox: open, attach, stream, reload in mid-answer, stop, and file a ticket", async (t) => {
  const { model, server, url, imagePath } = await startMainFlowSite(t);
  const browser = await puppeteer.launch({
    browser: "firefox",
    executablePath: onPath("firefox-esr"),
    timeout: 120_000,
  });
  t.after(() => browser.close());
  const page = await browser.newPage();
  await page.goto(url);

  const texts = (selector) => () => page.evaluate((selector) => all(selector).map((it) => it.textContent), selector);
  const find = async (selector) => {
    await eventually(() => page.evaluate((selector) => all(selector).length > 0, selector));
    return page.evaluateHandle((selector) => all(selector)[0], selector);
  };
  const press = async (selector) => {
    await (await find(selector)).focus();
    await page.keyboard.press("Enter");
  };

  await (await find(".ago-chat-widget-launcher")).click();
  await (await find("input[type=file]")).uploadFile(imagePath);
  await eventually(texts(".ago-chat-input__file"), ["real.png"]);
  await page.keyboard.type("How do I return a parcel?\n");
  await eventually(texts(".ago-message strong"), ["thirty days"]);
  assert.deepEqual(await page.evaluate(() => problems), []);

  await page.reload();
  await (await find(".ago-chat-widget-launcher")).click();
  await eventually(texts(".ago-message strong"), ["thirty days"]);
  await eventually(() => page.evaluate(() => all(".ago-message img").map((it) => it.naturalWidth)), [1]);
  await press("[aria-label='Stop generating']");
  await model.requests[0].closed;

  model.script = async function* () {
    yield { call: "ago_ticketing", args: { subject: "A dented parcel", body: "It has a dent." } };
  };
  await page.keyboard.type("A person, please\n");
  await (await find("input[type=email]")).type("visitor@example.com\n");
  await find(".ago-ticket-form__success");
  assert.match(await server.inbox("tickets.csv"), /A dented parcel/);
  assert.deepEqual(await page.evaluate(() => problems), []);
});
