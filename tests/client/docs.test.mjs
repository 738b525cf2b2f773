// The docs' TypeScript examples, against the published declarations and running servers.
import assert from "node:assert/strict";
import { execFile } from "node:child_process";
import fs from "node:fs";
import { test } from "node:test";
import { promisify } from "node:util";
import * as agUi from "../ag-ui/support/agent.mjs";
import { chatOf, openPage } from "../support/browser.mjs";
import { startServer } from "../support/server.mjs";
import { backend } from "./support/backend.mjs";

const run = promisify(execFile);
/** Inside the package, where `sago-chat` resolves through its own `exports`. */
const FOLDER = "target/doc-examples";
const TSC = `--ignoreConfig --strict --target es2022 --module nodenext --lib es2023,dom --rootDir . --outDir ${FOLDER}/out`;

/** Each page's examples are one program. */
function extract() {
  fs.rmSync(FOLDER, { recursive: true, force: true });
  fs.mkdirSync(FOLDER, { recursive: true });
  return fs.readdirSync("docs").flatMap((page) => {
    const blocks = page.endsWith(".md")
      ? [...fs.readFileSync(`docs/${page}`, "utf8").matchAll(/^```ts\n(.*?)^```/gms)]
      : [];
    const file = `${FOLDER}/${page.replace(".md", ".ts")}`;
    if (blocks.length > 0) fs.writeFileSync(file, `${blocks.map(([, code]) => code).join("\n")}export {};\n`);
    return blocks.length > 0 ? [file] : [];
  });
}

test("the examples compile, and what they can reach has no `any`", async () => {
  const programs = extract();
  assert.ok(programs.includes(`${FOLDER}/client.ts`));
  const compiled = run("node_modules/.bin/tsc", [...TSC.split(" "), "--listFiles", ...programs]);
  const { stdout } = await compiled.catch((error) => assert.fail(error.stdout.replace(/^\/.*\n/gm, "")));
  const declarations = stdout.split("\n").filter((file) => /(?<!node_modules.*)\/dist\/.*\.d\.ts$/.test(file));
  assert.ok(declarations.some((file) => file.endsWith("/client/client.d.ts")));
  for (const file of declarations) {
    assert.doesNotMatch(fs.readFileSync(file, "utf8").replace(/\/\*.*?\*\//gs, ""), /\bany\b/, file);
  }
});

/** Runs a page's compiled examples, with each key of `replacements` replaced, and gives what they print. */
async function runExamples(page, replacements, nodeFlags = []) {
  let code = fs.readFileSync(`${FOLDER}/out/${FOLDER}/${page}.js`, "utf8");
  for (const [from, to] of Object.entries(replacements)) code = code.replace(from, to);
  const program = `${FOLDER}/${page}.mjs`;
  fs.writeFileSync(program, code);
  const { stdout, stderr } = await run(process.execPath, [...nodeFlags, program], {
    env: { ...process.env, FORCE_COLOR: "0" },
  });
  assert.equal(stderr, "");
  return stdout;
}

async function startHelpDesk(t) {
  const server = await startServer({
    docs: { "theme.md": "# Theme\n\nChange the colours and the font with variables." },
  });
  t.after(() => server.stop());
  return server;
}

test("the client's examples run against sago-server", async (t) => {
  const server = await startHelpDesk(t);
  const printed = await runExamples("client", { "https://chat.example.com": server.url });
  assert.match(printed, /title: 'Theme'.*^1 4$.*^\[ 'seats' \]$/ms);
  assert.match(await server.inbox("tickets.csv"), /The header stays blue/);
});

test("the example of a move prints the same before and after it", async (t) => {
  const { url } = await startHelpDesk(t);
  // The other library reads Node's `localStorage`, which prints a warning.
  const nodeFlagsByLibrary = { "@useago/sdk": ["--disable-warning=ExperimentalWarning"], "sago-chat": [] };
  for (const [library, nodeFlags] of Object.entries(nodeFlagsByLibrary)) {
    const replacements = { "https://chat.example.com": url, "sago-chat": library };
    assert.equal(await runExamples("migrating", replacements, nodeFlags), "DONE 2\n");
  }
});

test("each export and entry of `@useago/sdk` that Sago lacks is named", async () => {
  const page = fs.readFileSync("docs/migrating.md", "utf8");
  for (const entry of ["", "/widget"]) {
    const [theirs, ours] = [await import(`@useago/sdk${entry}`), await import(`sago-chat${entry}`)];
    assert.deepEqual(
      Object.keys(theirs).filter((name) => !(name in ours) && !page.includes(`\`${name}\``)),
      [],
    );
  }
  const { exports } = JSON.parse(fs.readFileSync("node_modules/@useago/sdk/package.json"));
  assert.deepEqual(
    Object.keys(exports).filter((entry) => !page.includes(`${entry.slice(1)}\``)),
    [],
  );
});

test("the example of shared state runs against an agent", async (t) => {
  const adds = { type: "STATE_DELTA", delta: [{ op: "add", path: "/cart/-", value: "hat" }] };
  const { url } = await backend(t, { "POST /": agUi.run(adds, agUi.say("a", "Added.")) });
  const printed = await runExamples("ag-ui", { "https://agent.example.com": url });
  assert.equal(printed, "changed { cart: [ 'hat' ] }\n[ 'hat' ]\n");
});

test("the AG-UI snippet chats in a browser, and keeps the thread", async (t) => {
  const [, snippet] = fs.readFileSync("docs/ag-ui.md", "utf8").match(/^```html\n(.*?)^```/ms);
  const html = snippet
    .replace("https://chat.example.com", "{{sago}}")
    .replace("https://agent.example.com/", "{{sago}}/ag-ui");
  const { page } = await openPage(t, { server: await startHelpDesk(t), html });
  const { say, answers } = chatOf(page);
  await say("How do I change the colours?");
  await answers.getByText("with variables").waitFor();
  await page.reload();
  await answers.getByText("with variables").waitFor();
});
