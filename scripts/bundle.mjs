// Trunk's post-build hook: turns its wasm and our TypeScript into the files of dist/.
import { execFileSync } from "node:child_process";
import { createHash } from "node:crypto";
import fs from "node:fs";
import path from "node:path";
import { build } from "esbuild";
import { convertFiles, encodeBytes } from "../js/embedded-files.ts";
import { precompress } from "./compress.mjs";
import { buildDemo } from "./demo.mjs";
import { COMMON_ENTITIES, extractEntities } from "./entities.mjs";
import { replaceInstanceChecks, takeGlue, watchGlue } from "./glue.mjs";
import { buildSanitizer } from "./sanitizer.mjs";
import { splitWasm } from "./wasm.mjs";

const outdir = process.env.TRUNK_STAGING_DIR ?? "dist";
const isRelease = process.env.TRUNK_PROFILE !== "debug";
/** Has V8 compile a file whole, off the main thread, instead of each function on its first call. */
const EAGER = "//# allFunctionsCalledOnLoad";

/**
 * Renames a file after its content, so that a cached script never meets a newer one.
 * @param {string} name
 * @returns {string} the new name, relative to the scripts
 */
function fingerprint(name) {
  const file = path.join(outdir, name);
  const hash = createHash("sha256").update(fs.readFileSync(file)).digest("hex").slice(0, 10);
  const { name: stem, ext } = path.parse(name);
  const hashed = `${stem.replace(/_bg$/, "")}-${hash}${ext}`;
  fs.renameSync(file, path.join(outdir, hashed));
  return `./${hashed}`;
}

const parts = isRelease ? splitWasm(outdir, fingerprint) : {};
buildSanitizer(outdir);
takeGlue(outdir);
watchGlue();
replaceInstanceChecks();
extractEntities(outdir, "sago_bg.wasm", "entities.bin");
const [wasm, entities] = [fingerprint("sago_bg.wasm"), fingerprint("entities.bin")];

/** @returns {string} the hashed name of the script that holds the binary files of js/module.ts */
function writeEmbeddedFiles() {
  const files = convertFiles({ wasm, entities, parts }, (name) =>
    encodeBytes(fs.readFileSync(path.join(outdir, name))),
  );
  fs.writeFileSync(path.join(outdir, "embedded.js"), `export default ${JSON.stringify(files)};\n`);
  return fingerprint("embedded.js");
}

/**
 * A script that imports a style sheet gets its text, with its own imports in place.
 * @type {import("esbuild").Plugin}
 */
const cssAsText = {
  name: "css-as-text",
  setup: (builder) =>
    builder.onLoad({ filter: /\.css$/ }, async ({ path: file }) => {
      const { outputFiles } = await build({ entryPoints: [file], bundle: true, minify: true, write: false });
      return { contents: outputFiles[0]?.text, loader: "text" };
    }),
};

/** @type {import("esbuild").BuildOptions & { define: Record<string, string> }} */
const common = {
  outdir,
  bundle: true,
  minify: isRelease,
  target: "es2022",
  format: "esm",
  logLevel: "warning",
  plugins: [cssAsText],
  // wasm-bindgen lists a module once for each block that imports from it.
  logOverride: { "duplicate-object-key": "silent" },
  define: {
    WASM_FILE: JSON.stringify(wasm),
    ENTITIES_FILE: JSON.stringify(entities),
    COMMON_ENTITIES: JSON.stringify(COMMON_ENTITIES),
    SANITIZE_WASM_FILE: JSON.stringify(fingerprint("sago-sanitize_bg.wasm")),
  },
};

/**
 * Bundles scripts that the entries load. What they share, or import on demand, gets files of its own.
 * @param {string[]} sources
 * @returns {Promise<string[]>} their hashed names, relative to the scripts
 */
async function buildParts(...sources) {
  const options = { ...common, entryPoints: sources, entryNames: "[name]-[hash]", splitting: true };
  // A module is always read as UTF-8, so other scripts' letters need no escapes.
  const { metafile } = await build({ ...options, charset: "utf8", metafile: true, banner: { js: EAGER } });
  const outputs = Object.entries(metafile.outputs);
  return sources.map(
    (source) => `./${path.basename(outputs.find(([, { entryPoint }]) => entryPoint === source)?.[0] ?? "")}`,
  );
}

const [runtime, api] = await buildParts("js/runtime.ts", "js/api.ts");
const [languages] = await buildParts("js/labels/languages.ts");

// All three entries load the same files, so a page has one wasm instance however it reaches Sago.
/** @type {import("esbuild").Plugin} */
const sharedRuntime = {
  name: "shared-runtime",
  setup(builder) {
    builder.onResolve({ filter: /\/runtime\.js$/ }, () => ({ path: runtime, external: true }));
    builder.onResolve({ filter: /\/api\.js$/ }, () => ({ path: api, external: true }));
    builder.onResolve({ filter: /\/languages\.js$/ }, () => ({ path: languages, external: true }));
    builder.onResolve({ filter: /^embedded-files$/ }, () => ({ path: writeEmbeddedFiles(), external: true }));
  },
};
const entry = {
  ...common,
  plugins: [cssAsText, sharedRuntime],
  define: { ...common.define, RUNTIME_FILE: JSON.stringify(runtime), LANGUAGES_FILE: JSON.stringify(languages) },
};

await build({
  ...entry,
  entryPoints: { sago: isRelease ? "js/module.ts" : "js/module-debug.ts", widget: "js/widget.ts" },
  outExtension: { ".js": ".mjs" },
});

// `Sago.load()` imports this file, whose hash ties it to the same release as the script.
await build({ ...entry, entryPoints: ["js/exports.ts"] });
const define = { ...entry.define, EXPORTS_FILE: JSON.stringify(fingerprint("exports.js")) };
// A caching plugin may concatenate the script with others. They need not end in a semicolon, and must not become strict.
const wrapper = { banner: { js: ";(()=>{" }, footer: { js: "})();" } };
await build({ ...entry, ...wrapper, define, entryPoints: { sago: "js/script.ts" }, format: "iife" });

execFileSync("node_modules/.bin/tsc", ["-p", "js", "--outDir", path.join(outdir, "types")], { stdio: "inherit" });
fs.writeFileSync(path.join(outdir, "sago.d.ts"), 'export * from "./types/module.js";\n');
fs.writeFileSync(path.join(outdir, "widget.d.ts"), 'export * from "./types/widget.js";\n');

// Node reads the hashed scripts as modules wherever this folder is copied.
fs.writeFileSync(path.join(outdir, "package.json"), '{ "type": "module" }\n');

// One file with no request of its own: in its sandbox it has no origin that a server could allow.
const frame = await build({ ...common, entryPoints: ["js/frame/main.ts"], format: "iife", write: false });
const frameHead = '<!doctype html><meta charset="utf-8"><title>Contact form</title>';
fs.writeFileSync(path.join(outdir, "frame.html"), `${frameHead}<script>${frame.outputFiles[0]?.text}</script>\n`);

await buildDemo(outdir);

if (isRelease) precompress(outdir);
