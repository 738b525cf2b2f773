// Installs pinned packages into the user's cache folder and builds each contestant's host page.
import { execFileSync } from "node:child_process";
import { createHash } from "node:crypto";
import fs from "node:fs";
import { createRequire } from "node:module";
import os from "node:os";
import path from "node:path";
import { fileURLToPath } from "node:url";

export const CACHE = path.join(os.homedir(), ".cache", "sago-bench");
const ROOT = fileURLToPath(new URL("..", import.meta.url));
const MODULES = path.join(CACHE, "node_modules");
const readJson = (file) => JSON.parse(fs.readFileSync(file, "utf8"));
const manifest = readJson(path.join(ROOT, "package.json"));

export const pinned = { ...manifest.dependencies, ...manifest.prebuilt };
export const load = createRequire(path.join(CACHE, "package.json"));
const spec = (name) => `${name}@${pinned[name]}`;
const unpacked = (name) => path.join(CACHE, "prebuilt", spec(name).replace("/", "+"));
const npm = (args, cwd) => execFileSync("npm", args, { cwd, encoding: "utf8", stdio: ["ignore", "pipe", "inherit"] });

function isInstalled(name) {
  const file = path.join(manifest.prebuilt[name] ? unpacked(name) : path.join(MODULES, name), "package.json");
  return fs.existsSync(file) && readJson(file).version === pinned[name];
}

export function install(contestants) {
  const wanted = new Set(["esbuild", "playwright-core", ...contestants.flatMap((c) => c.packages)]);
  const missing = [...wanted].filter((name) => !isInstalled(name));
  if (!missing.length) return;
  console.error(`Installing ${missing.join(", ")} into ${CACHE}`);
  fs.mkdirSync(CACHE, { recursive: true });
  if (!fs.existsSync(path.join(CACHE, "package.json")))
    fs.writeFileSync(path.join(CACHE, "package.json"), '{ "private": true }\n');
  const modules = missing.filter((name) => !manifest.prebuilt[name]);
  if (modules.length)
    npm(
      [
        "install",
        "--save-exact",
        "--ignore-scripts",
        "--legacy-peer-deps",
        "--no-audit",
        "--no-fund",
        "--loglevel=error",
        ...modules.map(spec),
      ],
      CACHE,
    );
  // These ship ready-made bundles, so their dependency trees are not needed.
  for (const name of missing.filter((name) => manifest.prebuilt[name])) {
    const cwd = unpacked(name);
    fs.mkdirSync(cwd, { recursive: true });
    execFileSync("tar", ["xzf", npm(["pack", "--silent", spec(name)], cwd).trim(), "--strip-components=1"], { cwd });
  }
}

const page = (head, script) => `<!doctype html><html lang="en"><meta charset="utf-8"><title>Benchmark</title>
<link rel="icon" href="data:,">
<style>body{margin:0;font:15px/1.5 sans-serif}#box{width:400px;height:600px;position:relative}</style>
${head}<div id="box"></div>${script}`;

/** Production bundle with code splitting. Its static imports are preloaded, so they cost no extra round trip. */
async function bundle(contestant, adapter, launcher) {
  const inputs = [
    adapter,
    fileURLToPath(import.meta.url),
    ...(contestant.sources ?? []).map((file) => path.join(ROOT, "adapters", file)),
  ];
  const key = createHash("sha256")
    .update(JSON.stringify([launcher, contestant, pinned, inputs.map((file) => fs.readFileSync(file, "utf8"))]))
    .digest("hex");
  const outdir = path.join(CACHE, "build", `${contestant.id}-${key.slice(0, 12)}`);
  const index = path.join(outdir, "index.html");
  if (!fs.existsSync(index)) {
    const { metafile } = await load("esbuild").build({
      stdin: { contents: `import { mount } from ${JSON.stringify(adapter)}; bench.start(mount);`, resolveDir: ROOT },
      absWorkingDir: CACHE,
      // Aliases resolve in the cache. An adapter would otherwise get the project's own React, and its peer another.
      alias: Object.fromEntries(contestant.packages.map((name) => [name, name])),
      outdir,
      bundle: true,
      splitting: true,
      minify: true,
      metafile: true,
      format: "esm",
      target: "es2022",
      jsx: "automatic",
      legalComments: "none",
      conditions: ["production", "module"],
      define: { "process.env.NODE_ENV": '"production"', LAUNCHER: String(launcher), ...contestant.define },
      loader: { ".woff": "file", ".woff2": "file", ".ttf": "file" },
      logLevel: "error",
    });
    const entry = Object.keys(metafile.outputs).find((file) => path.basename(file) === "stdin.js");
    const eager = new Set([entry]);
    for (const file of eager)
      for (const i of metafile.outputs[file].imports) if (i.kind === "import-statement") eager.add(i.path);
    const links = [...eager].map((file) => `<link rel="modulepreload" href="/app/${path.basename(file)}">`);
    if (metafile.outputs[entry].cssBundle) links.push('<link rel="stylesheet" href="/app/stdin.css">');
    fs.writeFileSync(index, page(links.join(""), '<script type="module" src="/app/stdin.js"></script>'));
  }
  return { html: fs.readFileSync(index, "utf8"), mounts: { app: outdir } };
}

/** Returns `{ html, mounts }`. A contestant with `head` is loaded as published, and its adapter is inlined. */
export async function build(contestant, { launcher = false } = {}) {
  const adapter = path.join(ROOT, "adapters", contestant.adapter);
  if (!contestant.head) return bundle(contestant, adapter, launcher);
  const script = `<script type="module">const LAUNCHER = ${launcher};\n${fs.readFileSync(adapter, "utf8")}\nbench.start(mount);</script>`;
  return {
    html: page(contestant.head, script),
    mounts: { dist: contestant.dist ?? path.join(unpacked(contestant.packages[0]), "dist") },
  };
}
