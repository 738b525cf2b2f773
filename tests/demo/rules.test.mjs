// The rules agent on a site that is not the shop, through the real client.
import assert from "node:assert/strict";
import { after, test } from "node:test";
import { AgoClient, createFormCollector } from "../../dist/sago.mjs";
import { startServer } from "../support/server.mjs";

const server = await startServer();
after(() => server.stop());

/** The calls that `text` causes on a page that `offer` sets up. */
async function callsFor(text, offer, agent = "rules") {
  const client = new AgoClient({ baseUrl: server.url, agent, widgetId: crypto.randomUUID() });
  const calls = [];
  client.on("function:invoke", (call) => calls.push([call.functionName, call.arguments]));
  offer(client);
  const [answer] = await Promise.all([client.waitFor("message:complete"), client.sendMessage(text)]);
  client.destroy();
  assert.equal(answer.status, "DONE");
  return calls;
}

const control = (name, schema, description = "") => ({ name, description, schema, set() {} });
const hotels = (client) =>
  client.registerPageStateFunction([
    control("room", { type: "string", enum: ["suite", "junior suite", "double", "SkyLoft"], default: "double" }),
    control("nights", { type: "integer" }),
    control("max_price", { type: "number" }, "Under this much."),
    control("seaView", { type: "boolean" }),
    control("town", { type: "string" }),
  ]);

for (const [text, args] of [
  ["A Junior Suite, please", { room: "junior suite" }],
  ["the skyloft", { room: "SkyLoft" }],
  ["doubles, not a suite", { room: "double" }],
  ["three nights under $99.50", { nights: 3, max_price: 99.5 }],
  ["with a sea view", { seaView: true }],
  ["without a sea view", { seaView: false }],
  ["The town is Aix en Provence, for 2 nights", { nights: 2, town: "Aix en Provence" }],
  ["any room", { room: "double" }],
  ["over 60", undefined],
  ["7", undefined],
  ["town", undefined],
  ["NaN nights, inf nights", undefined],
  ["…", undefined],
  ["suite ".repeat(1000), { room: "suite" }],
]) {
  test(`"${text.slice(0, 45)}" sets ${JSON.stringify(args)}`, async () => {
    assert.deepEqual(await callsFor(text, hotels), args ? [["setPageState", args]] : []);
  });
}

test("a number goes to the bound that its words express", async () => {
  const offerPrices = (client) =>
    client.registerPageStateFunction(["minPrice", "maxPrice"].map((name) => control(name, { type: "number" })));
  for (const [text, expected] of [
    ["more than 60", { minPrice: 60 }],
    ["€60 or more", { minPrice: 60 }],
    ["no more than 60", { maxPrice: 60 }],
    ["less than 60", { maxPrice: 60 }],
    ["up to 60", { maxPrice: 60 }],
    ["60", { maxPrice: 60 }],
    ["between 20 and 40", { minPrice: 20, maxPrice: 40 }],
    ["over 20 and under 40", { minPrice: 20, maxPrice: 40 }],
  ]) {
    assert.deepEqual(await callsFor(text, offerPrices), [["setPageState", expected]], text);
  }
});

test("it opens a page by its name or description, but none that needs an id", async () => {
  const routes = [
    { name: "billing", path: "/billing", description: "Invoices and payment cards" },
    { name: "team", path: "/team", description: "Members, and who may see billing" },
    { name: "ticket", path: "/tickets/:id", description: "One ticket" },
  ];
  const site = (client) => client.registerNavigationFunction(() => {}, routes);
  assert.deepEqual(await callsFor("Where is my invoice?", site), [["navigateToPage", { page: "billing" }]]);
  assert.deepEqual(await callsFor("billing", site), [["navigateToPage", { page: "billing" }]]);
  assert.deepEqual(await callsFor("open my ticket", site), []);
});

test("it fills a collector's form, and never calls a page's own function", async () => {
  const schema = { type: "object", properties: { plan: { type: "string", enum: ["team"] } } };
  const own = (client) => {
    for (const name of ["update_account", "submit_account", "team"]) {
      client.registerFunction({ name, description: "team", parameters: schema, handler() {} });
    }
  };
  const form = (client) => createFormCollector({ name: "account", description: "", schema }).install(client);
  assert.deepEqual(await callsFor("team, and submit", own), []);
  assert.deepEqual(await callsFor("team", form), [["update_account", { plan: "team" }]]);
});

test("the default agent calls nothing", async () => {
  assert.deepEqual(await callsFor("A suite", hotels, "docs"), []);
});
