// `<sago-chat>` in plain HTML, and inside real React and Vue apps.
import assert from "node:assert/strict";
import { test } from "node:test";
import { build } from "esbuild";
import { chatOf, eventually, openPage, strictPolicy } from "../support/browser.mjs";
import { startMock } from "../support/mock.mjs";

// Each app has the same state, which the test changes through `window.update`.
const APPS = {
  react: `
    import { createElement as h, StrictMode, useState } from "react";
    import { createRoot } from "react-dom/client";
    function App() {
      const [state, setState] = useState({ shown: true, tag: "first", email: "ann@example.com" });
      window.update = (changes) => setState({ ...state, ...changes });
      const options = { onMessageSent: (text) => (window.sent = state.tag + text) };
      return state.shown && h("sago-chat", { "base-url": SAGO_URL, "user-email": state.email, height: 300, options });
    }
    createRoot(document.querySelector("#app")).render(h(StrictMode, null, h(App)));`,
  vue: `
    import { createApp, h, reactive } from "vue";
    const state = reactive({ shown: true, tag: "first", email: "ann@example.com" });
    window.update = (changes) => void Object.assign(state, changes);
    const render = ({ shown, tag, email } = state) => {
      const options = { onMessageSent: (text) => (window.sent = tag + text) };
      return shown && h("sago-chat", { "base-url": SAGO_URL, "user-email": email, height: 300, options });
    };
    createApp({ render: () => render() }).mount("#app");`,
};

for (const [name, contents] of Object.entries(APPS)) {
  test(`in ${name}, a render keeps the widget, a new visitor clears it, and leaving removes it`, async (t) => {
    const { outputFiles } = await build({
      stdin: { contents, resolveDir: import.meta.dirname },
      bundle: true,
      write: false,
    });
    const server = await startMock(t);
    server.override(/app\.js$/, { type: "text/javascript", body: outputFiles[0].text });
    const html =
      '<!doctype html><div id="app"></div><script src="{{sago}}/sago.js"></script><script src="{{sago}}/app.js"></script>';
    const policy = strictPolicy(server.url).replace("trusted-types 'none'", "trusted-types vue");
    const { page } = await openPage(t, { server, html, policy });
    const { say, shows } = chatOf(page);
    const update = (changes) => page.evaluate((changes) => window.update(changes), changes);

    await say("Hi");
    await shows(["Hi", "Echo: Hi"]);
    assert.equal((await page.locator("sago-chat").boundingBox()).height, 300);
    const mounted = await page.locator(".ago-chat-widget").elementHandle();
    await update({ tag: "second" });
    await page.locator("[role=log][aria-busy=false]").waitFor();
    await say("!");
    await shows(["Hi", "Echo: Hi", "!", "Echo: !"]);
    assert.deepEqual(await mounted.evaluate((element) => [element.isConnected, window.sent]), [true, "second!"]);

    await update({ shown: false });
    await eventually(() => mounted.evaluate((element) => element.shadowRoot.childElementCount), 0);
    await update({ shown: true });
    await shows(["Hi", "Echo: Hi", "!", "Echo: !"]);
    await update({ email: "bob@example.com" });
    await shows([]);
    await say("Bob");
    await shows(["Bob", "Echo: Bob"]);
    assert.equal(server.sent(/messages$/).at(-1).headers["x-user-email"], "bob@example.com");
  });
}

test("the element takes options set before it was defined, follows its attributes and survives a move", async (t) => {
  const html = `<!doctype html><sago-chat base-url="{{sago}}" title="One"></sago-chat><aside></aside>
    <script>const chat = document.querySelector("sago-chat"); chat.options = { placeholder: "Early" };</script>
    <script src="{{sago}}/sago.js"></script>`;
  const { page } = await openPage(t, { html });
  await page.getByRole("region", { name: "One" }).getByPlaceholder("Early").waitFor();
  const isKept = await page.evaluate(async () => {
    const { widget } = chat;
    document.querySelector("aside").append(chat);
    await widget.sendMessage("Hi");
    return chat.widget === widget;
  });
  assert.ok(isKept);
  await page.evaluate(() => chat.setAttribute("title", "Two"));
  await chatOf(page.getByRole("region", { name: "Two" })).shows(["Hi", "Echo: Hi"]);
});

test("the element takes a late callback and new Headers, and is not mounted anew when hidden", async (t) => {
  const { page, server } = await openPage(t, {
    html: '<sago-chat></sago-chat><script src="{{sago}}/sago.js"></script>',
  });
  const permissions = [];
  server.override(/ag-ui$/, ({ headers }) => permissions.push(headers["x-permission"]) && { status: 503 }, Infinity);
  const result = await page.evaluate(async () => {
    const element = document.querySelector("sago-chat");
    const sent = [];
    const set = async (key, more) => {
      element.options = {
        config: { agUiUrl: `${SAGO_URL}/ag-ui`, headers: new Headers({ "x-permission": key }) },
        ...more,
      };
      await new Promise(requestAnimationFrame);
      return element.widget;
    };
    const first = await set("one");
    element.hidden = true;
    const isKept = (await set("one", { onMessageSent: (text) => sent.push(text) })) === first;
    await first.sendMessage("Hi");
    await (await set("two")).sendMessage("Again");
    return { sent, isKept };
  });
  assert.deepEqual(result, { sent: ["Hi"], isKept: true });
  assert.deepEqual(permissions, ["one", "two"]);
});
