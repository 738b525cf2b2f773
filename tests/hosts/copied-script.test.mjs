// Sites on which a caching plugin serves its own copy of sago.js.
import assert from "node:assert/strict";
import { test } from "node:test";
import { chatOf, mount, openPage } from "../support/browser.mjs";
import { startMock } from "../support/mock.mjs";
import { startServer } from "../support/server.mjs";

async function downloadScript(t, config) {
  const server = await startServer({ config });
  t.after(() => server.stop());
  return { server, script: await (await fetch(`${server.url}/sago.js`)).text() };
}

/** Chats with a separate backend from a page that loads `script` at `scriptPath`. Returns the origins that gave it a wasm. */
async function chatWithCopy(t, script, scriptPath) {
  // A mock serves dist/ at its root, and nothing under another path.
  const [site, backend] = [await startMock(t), await startMock(t)];
  site.override(new RegExp(`${scriptPath}$`), { type: "text/javascript", body: script });
  const html = `<!doctype html><html lang="de"><div id="chat"></div><script src="${site.url}${scriptPath}"></script>`;
  const { page } = await openPage(t, { server: backend, html, policy: "" });
  const wasmOrigins = new Set();
  page.on("response", (response) => {
    if (response.ok() && response.url().endsWith(".wasm")) wasmOrigins.add(new URL(response.url()).origin);
  });
  await mount(page, { allowFiles: true });
  const { say, shows, button } = chatOf(page);
  await button("Senden").waitFor();
  await say("Hi");
  await shows(["Hi", "Echo: Hi"]);
  assert.equal(await page.evaluate(async () => typeof (await Sago.load()).AgoClient), "function");
  assert.deepEqual(backend.files, []);
  return { page, site, wasmOrigins: [...wasmOrigins] };
}

test("a copy of the script alone loads the other files from the server that it came from", async (t) => {
  const { server, script } = await downloadScript(t);
  const { wasmOrigins } = await chatWithCopy(t, script, "/cache/min/sago.js");
  assert.deepEqual(wasmOrigins, [server.url]);
});

test("a copy that is concatenated with other scripts works, and leaves them working", async (t) => {
  const { script } = await downloadScript(t);
  const combined = `${script}\nundeclared = window.Object\n${script}`;
  const { page } = await chatWithCopy(t, combined, "/cache/min/all.js");
  assert.ok(await page.evaluate(() => undeclared === Object));
});

test("a complete copy of the files uses its own", async (t) => {
  const { script } = await downloadScript(t);
  const { site, wasmOrigins } = await chatWithCopy(t, script, "/sago.js");
  assert.deepEqual(wasmOrigins, [site.url]);
});

test("the copy names the server by its `public_url`", async (t) => {
  const { script } = await downloadScript(t, 'public_url = "https://example.com/chat"\n');
  assert.ok(script.includes('"https://example.com/chat/sago.js"'));
});
