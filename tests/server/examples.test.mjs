// Runs the examples of docs/server.md and docs/deployment.md. Their hosts, ports and paths give way to the test's own.
import assert from "node:assert/strict";
import { execFile, spawn } from "node:child_process";
import { generateKeyPairSync, sign } from "node:crypto";
import { once } from "node:events";
import fs from "node:fs";
import net from "node:net";
import path from "node:path";
import { test } from "node:test";
import { promisify } from "node:util";
import { startModel, startRecorder } from "../support/model.mjs";
import { writeFiles } from "../support/server.mjs";
import { collect, DOCS, NEVER, scratch, serve, until, visitor } from "./helpers.mjs";
import { bearer } from "./tokens.mjs";

const root = path.resolve(import.meta.dirname, "../..");
const SERVER = process.env.SAGO_SERVER ?? path.join(root, "target/debug/sago-server");
const BLOCKS = ["server", "deployment"].flatMap((page) =>
  [...fs.readFileSync(`${root}/docs/${page}.md`, "utf8").matchAll(/^```\w+\n(.*?)^```/gms)].map(([, code]) => code),
);
const used = new Set();

/** The one block that has `words`, with each key of `swaps` replaced. */
function example(words, swaps = {}) {
  const [code, ...others] = BLOCKS.filter((block) => block.includes(words));
  assert(code && !others.length, words);
  used.add(code);
  return Object.entries(swaps).reduce((text, [theirs, ours]) => {
    assert(text.includes(theirs), theirs);
    return text.replaceAll(theirs, ours);
  }, code);
}

const shell = async (code, cwd) => (await promisify(execFile)("bash", ["-ec", code], { cwd })).stdout;

/** Runs `command` until the test ends, and resolves once `url` answers. */
async function keepRunning(t, command, url, options) {
  const child = spawn("bash", ["-c", `exec ${command}`], { stdio: ["ignore", "ignore", "pipe"], ...options });
  const log = child.stderr.toArray();
  t.after(() => Promise.all([child.kill(), log]));
  await until(async () => {
    if (child.exitCode !== null) assert.fail(String(await log));
    return (await fetch(`${url}/health`).catch(() => undefined))?.ok;
  });
}

/** On a loopback address that no other test binds, where there is one, so that the port stays free. */
async function freeAddress() {
  const host = process.platform === "linux" ? "127.0.0.80" : "127.0.0.1";
  const probe = net.createServer().listen(0, host);
  await once(probe, "listening");
  const { port } = probe.address();
  await once(probe.close(), "close");
  return `${host}:${port}`;
}

test("the first command answers from docs/, and curl exports its tickets", async (t) => {
  const [cwd, address] = [scratch(t), await freeAddress()];
  writeFiles(`${cwd}/docs`, DOCS);
  const url = `http://${address}`;
  await keepRunning(t, example("sago-server --docs", { "sago-server": `${SERVER} --listen ${address}` }), url, { cwd });
  assert.match((await visitor({ url }).ask("parcels")).text, /three days/);
  await visitor({ url }).ticket({ subject: "Late" });
  assert.match(await shell(example("curl -H", { "127.0.0.1:8080": address }), cwd), /"Late"/);
});

test("the agent's table puts a model behind the chat", async (t) => {
  const model = await startModel();
  t.after(model.stop);
  const config = example("[[agents]]", { "http://127.0.0.1:8081": model.url });
  assert.equal((await visitor(await serve(t, { config, env: { MODEL_KEY: "k" } })).ask("Hi")).text, "Hello.");
});

test("the webhook's table sends events that its check accepts", async (t) => {
  const receiver = await startRecorder();
  t.after(receiver.stop);
  const config = example("[webhook]", { "https://example.com": receiver.url });
  await visitor(await serve(t, { config, env: { WEBHOOK_SECRET: "s" } })).ticket({ subject: "語" });
  const { headers, text } = await until(() => receiver.requests[0]);
  const { isFromSago } = await import(`data:text/javascript,${encodeURIComponent(example("isFromSago"))}`);
  assert.deepEqual(
    [isFromSago(headers, text, "s"), isFromSago(headers, `${text} `, "s"), isFromSago({}, text, "s")],
    [true, false, false],
  );
});

test("the service's command runs on its settings, and a backup of it restores", async (t) => {
  const [folder, address] = [scratch(t), await freeAddress()];
  writeFiles(folder, { "sago.toml": example("# /etc/sago/sago.toml"), "docs/a.md": "Otters" });
  const data = { "/var/lib/sago": `${folder}/data` };
  const unit = example("[Service]", {
    "/usr/local/bin/sago-server": `${SERVER} --listen ${address}`,
    "/srv": folder,
    "/etc/sago": folder,
    ...data,
  });
  const url = `http://${address}`;
  await keepRunning(t, unit.match(/^ExecStart=(.*)/m)[1], url);
  const me = visitor({ url }, { origin: "https://example.com" });
  const { thread, frames } = await me.ask("otters", {}, [new File(["kept"], "a.txt")]);

  await shell(example("VACUUM INTO", { ...data, "/backup": `${folder}/backup` }));
  await shell("mv sago-*.db sago.db", `${folder}/backup`);
  const restored = await serve(t, { data: `${folder}/backup` });
  const link = frames[0].user_attachments[0].file_url;
  assert(link.startsWith("https://chat.example.com/files/"));
  assert.equal(await (await fetch(link.replace("https://chat.example.com", restored.url))).text(), "kept");
  const again = visitor(restored, { "x-user-anon-id": me.identity["x-user-anon-id"] });
  assert.match((await again.messages(thread))[1].content, /Otters/);
});

function nginx(folder, address, location) {
  const temporary = ["client_body", "proxy", "fastcgi", "uwsgi", "scgi"].map((name) => `${name}_temp_path ${name};`);
  const http = `access_log off; ${temporary.join(" ")} server { listen ${address}; ${location} }`;
  writeFiles(folder, { "nginx.conf": `daemon off; master_process off; pid pid; events {} http { ${http} }` });
  return `nginx -e stderr -p ${folder} -c nginx.conf`;
}

for (const [name, prefix, command] of [
  ["nginx", "", (folder, address, ours) => nginx(folder, address, example("proxy_pass", { "127.0.0.1:8080": ours }))],
  [
    "nginx, under a path",
    "/chat",
    (folder, address, ours) =>
      nginx(folder, address, example("proxy_pass", { "127.0.0.1:8080": `${ours}/`, "location /": "location /chat/" })),
  ],
  [
    "Caddy",
    "",
    (folder, address, ours) => {
      const site = example("reverse_proxy", { "127.0.0.1:8080": ours, "chat.example.com": `http://${address}` });
      const offline = `{\nadmin off\nauto_https off\ndefault_bind ${address.split(":")[0]}\n}\n`;
      writeFiles(folder, { Caddyfile: offline + site });
      return `env XDG_CONFIG_HOME=${folder} XDG_DATA_HOME=${folder} caddy run --config ${folder}/Caddyfile`;
    },
  ],
]) {
  test(`behind ${name}: streams, uploads, links and the inbox work, and a visitor cannot pick an address`, async (t) => {
    const [folder, address] = [scratch(t), await freeAddress()];
    const url = `http://${address}${prefix}`;
    const model = await startModel(() => ["Half", NEVER]);
    t.after(model.stop);
    const settings = example("# /etc/sago/sago.toml", { "https://chat.example.com": url });
    const server = await serve(t, { docs: DOCS, config: `${settings}${model.config}[limits]\ntickets_per_hour = 1` });
    await keepRunning(t, command(folder, address, new URL(server.url).host), url);

    const me = visitor({ url }, { origin: new URL(url).origin });
    const files = Array(5).fill(new File([Buffer.alloc(10 << 20)], "a"));
    const { frames, sources } = await collect(await me.send("parcels", {}, files), (answer) => answer.text);
    assert.equal((await (await fetch(frames[0].user_attachments[4].file_url)).arrayBuffer()).byteLength, 10 << 20);
    assert.match(await (await fetch(sources[0].external_link_url)).text(), /three days/);

    assert((await me.ticket({ subject: "Late" })).ok);
    const inbox = await fetch(`${url}/inbox`, { headers: { authorization: `Bearer ${server.inboxToken}` } });
    assert.match(await inbox.text(), /Late/);
    if (process.platform !== "linux") return;
    const curl = `curl -s --interface 127.0.0.9 -F subject=a -F body=b -H 'X-User-Anon-Id: ${"a".repeat(16)}'`;
    const fromElsewhere = (claimed) => shell(`${curl} -H 'X-Forwarded-For: ${claimed}' ${url}/api/sdk/v1/tickets`);
    assert.match(await fromElsewhere("192.0.2.1"), /"id":"2"/);
    assert.match(await fromElsewhere("192.0.2.2"), /rate_limited/);
  });
}

test("the `jwks_url` example accepts its issuer's tokens", async (t) => {
  const { publicKey, privateKey } = generateKeyPairSync("ed25519");
  const issuer = await startRecorder((_, response) =>
    response.end(JSON.stringify({ keys: [publicKey.export({ format: "jwk" })] })),
  );
  t.after(issuer.stop);
  const server = await serve(t, { config: example("jwks_url", { "https://login.example.com": issuer.url }) });
  const getStatus = async (iss) => {
    const headers = bearer({ sub: "ann", aud: "chat", iss }, "EdDSA", (text) =>
      sign(null, Buffer.from(text), privateKey),
    );
    return (await visitor(server, headers).get("conversations")).status;
  };
  assert.deepEqual([await getStatus(`${issuer.url}/`), await getStatus("https://other.example/")], [200, 401]);
});

test("no example is left out, but for the install, which takes minutes", () => {
  example("cargo install");
  assert.deepEqual(
    BLOCKS.filter((block) => !used.has(block)),
    [],
  );
});
