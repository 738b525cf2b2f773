// The npm package, installed in an empty folder and used in each way that the docs name.
// SAGO_PACKAGE tries another source than this build's tarball, such as `git+file:///path/to/checkout`.
import assert from "node:assert/strict";
import { execFile } from "node:child_process";
import fs from "node:fs";
import os from "node:os";
import path from "node:path";
import { after, before, test } from "node:test";
import { promisify } from "node:util";
import * as vite from "vite";
import { chatOf, openPage } from "../support/browser.mjs";
import { startMock } from "../support/mock.mjs";

const ROOT = path.resolve(import.meta.dirname, "../..");
const scratch = fs.realpathSync(fs.mkdtempSync(path.join(os.tmpdir(), "sago-install-")));
const app = path.join(scratch, "app");
const run = async (cwd, program, ...args) => (await promisify(execFile)(program, args, { cwd })).stdout.trim();
const node = (source) => run(app, process.execPath, "--input-type=module", "--eval", source);
const write = (name, text) => fs.writeFileSync(path.join(app, name), text);

/** Packs a copy, since packing the checkout would rebuild dist/ under the other tests. */
async function tarball() {
  const copy = path.join(scratch, "package");
  const { scripts: _, ...manifest } = JSON.parse(fs.readFileSync(path.join(ROOT, "package.json")));
  fs.cpSync(path.join(ROOT, "dist"), path.join(copy, "dist"), { recursive: true });
  fs.writeFileSync(path.join(copy, "package.json"), JSON.stringify(manifest));
  return path.join(copy, await run(copy, "npm", "pack", "--silent"));
}

before(async () => {
  fs.mkdirSync(app);
  write("package.json", '{ "private": true, "type": "module" }');
  await run(app, "npm", "install", "--no-audit", "--no-fund", process.env.SAGO_PACKAGE ?? (await tarball()));
  for (const [name, entry] of Object.entries({ whole: "sago-chat", lazy: "sago-chat/widget" })) {
    write(`${name}.js`, `import { mountChatWidget } from "${entry}";\n${MOUNT}`);
    write(`${name}.html`, `${PAGE}<script type="module" src="./${name}.js"></script>`);
  }
});
after(() => fs.rmSync(scratch, { recursive: true }));

const PAGE = '<!doctype html><html lang="de"><title>App</title><link rel="icon" href="data:,"><div id="chat"></div>';
const MOUNT = 'mountChatWidget("#chat", { config: { baseUrl: SAGO_URL }, allowHtml: true });';
const LOOPBACK = { host: "127.0.0.1", port: 0 };
const VITE = { root: app, configFile: false, logLevel: "error" };

/** The answer needs a file of each kind that loads on demand, and the page's language another. */
async function assertChats(t, address) {
  const { page, server } = await openPage(t, { html: PAGE, policy: "" });
  server.reply = (turn) => {
    turn.call({ id: "ask", type: "confirmation_input", status: "waiting_input", message: "Sure?" });
    turn.end("&alpha; <kbd>Esc</kbd>\n\n```js\nlet a;\n```");
  };
  await page.goto(address);
  const { say, answers, button } = chatOf(page);
  await button("Senden").waitFor();
  await say("Hello");
  await answers.getByText("Sure?").waitFor();
  await answers.getByText("α").locator("kbd").waitFor();
  assert.equal(await answers.locator(".ago-kwd").textContent(), "let");
  assert.deepEqual(server.files, []);
}

async function preview(t, outDir) {
  const server = await vite.preview({ ...VITE, appType: "mpa", build: { outDir }, preview: LOOPBACK });
  t.after(() => server.close());
  return server.resolvedUrls.local[0];
}

test("the script tag works from node_modules", async (t) => {
  write("tag.html", `${PAGE}<script src="node_modules/sago-chat/dist/sago.js"></script><script>Sago.${MOUNT}</script>`);
  await assertChats(t, `${await preview(t, ".")}tag.html`);
});

test("both modules work in Vite's dev server, with no settings", async (t) => {
  const server = await (await vite.createServer({ ...VITE, server: LOOPBACK })).listen();
  t.after(() => server.close());
  for (const name of ["whole", "lazy"]) await assertChats(t, `${server.resolvedUrls.local[0]}${name}.html`);
});

test("both modules work in Vite's production build", async (t) => {
  for (const name of ["whole", "lazy"]) {
    await vite.build({
      ...VITE,
      build: { outDir: `built-${name}`, rolldownOptions: { input: `${app}/${name}.html` } },
    });
    await assertChats(t, `${await preview(t, `built-${name}`)}${name}.html`);
  }
});

test("the client works in Node, and lets the process end", async (t) => {
  const { url } = await startMock(t);
  const source = `import { AgoClient } from "sago-chat";
    console.log((await new AgoClient({ baseUrl: "${url}" }).sendMessage("Hello")).content);`;
  assert.equal(await node(source), "Echo: Hello");
});

test("a server that renders pages can import both modules, which fetch nothing and set no global", async () => {
  const source = `globalThis.fetch = () => process.exit(1);
    const names = () => Object.getOwnPropertyNames(globalThis);
    const before = names();
    const modules = [await import("sago-chat/widget"), await import("sago-chat")];
    console.log(JSON.stringify([modules.map((it) => typeof it.mountChatWidget), names().filter((it) => !before.includes(it))]));`;
  assert.deepEqual(JSON.parse(await node(source)), [["function", "function"], []]);

  write("render.js", 'import * as a from "sago-chat";\nimport * as b from "sago-chat/widget";\nexport default [a, b];');
  await vite.build({ ...VITE, build: { ssr: "render.js", outDir: "built-server" } });
  const built =
    'console.log((await import("./built-server/render.js")).default.map((it) => it.mountChatWidget.length > 0));';
  assert.equal(await node(built), "[ true, true ]");
});

test("TypeScript finds the types of both modules", async () => {
  write(
    "typed.ts",
    `import { AgoClient } from "sago-chat";
    import { mountChatWidget } from "sago-chat/widget";
    const text: string = (await new AgoClient({ baseUrl: "" }).sendMessage("")).content;
    // @ts-expect-error
    mountChatWidget(text, { config: { baseUrl: "" }, placement: "top" });`,
  );
  const tsc = path.join(ROOT, "node_modules/.bin/tsc");
  assert.equal(
    await run(app, tsc, "--noEmit", "--strict", "--module", "nodenext", "--target", "es2022", "typed.ts"),
    "",
  );
});
