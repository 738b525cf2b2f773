// The main flow against the real server, and concurrent imports, in Safari's engine.
import assert from "node:assert/strict";
import { test } from "node:test";
import { eventually, startHost } from "../support/browser.mjs";
import { startMock } from "../support/mock.mjs";
import { ENTER, startWebKit } from "../support/webkit.mjs";
import { startMainFlowSite } from "./main-flow.mjs";

test("in WebKit: open, attach, stream, reload in mid-answer, stop, and file a ticket", async (t) => {
  const { model, server, url, imagePath } = await startMainFlowSite(t);
  const page = await startWebKit(t);
  await page.goto(url);

  const getTexts = (selector) => () => page.evaluate((selector) => all(selector).map((it) => it.textContent), selector);
  const findElement = async (selector) => {
    await eventually(() => page.evaluate((selector) => all(selector).length > 0, selector));
    return page.evaluate((selector) => all(selector)[0], selector);
  };

  await page.click(await findElement(".ago-chat-widget-launcher"));
  await page.type(await findElement("input[type=file]"), imagePath);
  await eventually(getTexts(".ago-chat-input__file"), ["real.png"]);
  await page.type(await findElement("textarea"), `How do I return a parcel?${ENTER}`);
  await eventually(getTexts(".ago-message strong"), ["thirty days"]);
  assert.deepEqual(await page.evaluate(() => problems), []);

  await page.reload();
  await page.click(await findElement(".ago-chat-widget-launcher"));
  await eventually(getTexts(".ago-message strong"), ["thirty days"]);
  await eventually(() => page.evaluate(() => all(".ago-message img").map((it) => it.naturalWidth)), [1]);
  await page.click(await findElement("[aria-label='Stop generating']"));
  await model.requests[0].closed;

  model.script = async function* () {
    yield { call: "ago_ticketing", args: { subject: "A dented parcel", body: "It has a dent." } };
  };
  await page.type(await findElement("textarea"), `A person, please${ENTER}`);
  await page.type(await findElement("input[type=email]"), `visitor@example.com${ENTER}`);
  await findElement(".ago-ticket-form__success");
  assert.match(await server.inbox("tickets.csv"), /A dented parcel/);
  assert.deepEqual(await page.evaluate(() => problems), []);
});

/** Calls the synchronous functions that need the main wasm, each lazy part and the table of character references. */
function useExports({ AgoClient, createFormCollector, renderMarkdown }) {
  const client = new AgoClient({ agUiUrl: "/agent" });
  client.setState({ count: 1 });
  const schema = { type: "object", properties: { city: { type: "string" } }, required: ["city"] };
  const form = createFormCollector({ name: "address", description: "", schema });
  return [client.getState().count, form.getStatus().missing, renderMarkdown("&alpha;").textContent];
}
const EXPECTED = [1, ["city"], "α"];

test("in WebKit, every concurrent importer gets exports that are ready", async (t) => {
  const server = await startMock(t);
  const serveModule = (name, body) =>
    server.override(new RegExp(`/${name}$`), { type: "text/javascript", body }, Infinity);
  const useOnImport = `import * as sago from "./sago.mjs"; export const result = (${useExports})(sago);`;
  serveModule("shared.js", useOnImport);
  for (const name of ["one", "two"]) {
    serveModule(`direct-${name}.js`, useOnImport);
    serveModule(`indirect-${name}.js`, 'import { result as shared } from "./shared.js"; export const result = shared;');
  }
  const html = `<!doctype html><script src="{{sago}}/sago.js"></script><script>
    const importResult = async (name) => (await import("{{sago}}/" + name + ".js")).result;
    const importers = {
      load: () => Sago.load().then(${useExports}),
      dynamic: () => import("{{sago}}/sago.mjs").then(${useExports}),
      direct: (name) => importResult("direct-" + name),
      indirect: (name) => importResult("indirect-" + name),
    };
  </script>`;
  const page = await startWebKit(t);
  const url = await startHost(t, server.url, { html });
  for (const kinds of [["load"], ["dynamic"], ["direct"], ["indirect"], ["load", "direct"]]) {
    await t.test(kinds.join(" and "), async () => {
      await page.goto(url);
      const results = await page.evaluate(
        (kinds) =>
          Promise.all(kinds.flatMap((kind) => ["one", "two"].map((name) => importers[kind](name).catch(String)))),
        kinds,
      );
      assert.deepEqual(results, Array(kinds.length * 2).fill(EXPECTED));
    });
  }
});
