// Cuts a release build into the main wasm and the lazy parts of src/lazy.rs, and optimizes each.
// That has to happen between cargo and wasm-bindgen, where Trunk has no hook, so the bindings are made again.
import { execFileSync } from "node:child_process";
import fs from "node:fs";
import path from "node:path";

const TARGET = process.env.CARGO_TARGET_DIR ?? "target";
const LINKED = path.join(TARGET, "wasm32-unknown-unknown/wasm/sago.wasm");
const SPLIT = path.join(TARGET, "split");
const PART_LOADER = "__wasm_split.js";
/** The parts that js/module.ts loads synchronously. */
const EMBEDDED_PARTS = ["client_extras", "ag_ui"];
const OPTIMIZE = [
  "-Oz",
  "--enable-bulk-memory",
  "--enable-nontrapping-float-to-int",
  "--strip-producers",
  "--strip-target-features",
  // Engines optimize a hot function whole, so it must not swallow its cold callees.
  "--one-caller-inline-max-function-size=40",
  // Rust's stack ends there.
  "--low-memory-unused",
  // Like functions side by side compress better than merged ones.
  "--skip-pass=merge-similar-functions",
  "--reorder-functions-by-name",
];

/** @type {(program: string, ...args: string[]) => void} */
const run = (program, ...args) => void execFileSync(program, args, { stdio: "pipe" });

/** @type {(text: string, from: string, to: string) => string} */
function replace(text, from, to) {
  if (!text.includes(from)) throw new Error(`${PART_LOADER} no longer contains ${from}`);
  return text.replaceAll(from, to);
}

/**
 * wasm-bindgen ends each import's name with a hash, which does not compress. A count of the same
 * length, in the wasm and in its script, tells them apart as well.
 * @param {string[]} files
 */
function numberImports(...files) {
  /** @type {Map<string, string[]>} */
  const hashesByStem = new Map();
  /** @type {(name: string, stem: string, hash: string) => string} */
  const rename = (_name, stem, hash) => {
    const hashes = hashesByStem.get(stem) ?? [];
    hashesByStem.set(stem, hashes);
    if (!hashes.includes(hash)) hashes.push(hash);
    return stem + String(hashes.indexOf(hash)).padStart(hash.length, "0");
  };
  for (const file of files) {
    fs.writeFileSync(file, fs.readFileSync(file, "latin1").replace(/(__wbg_\w+?_)([0-9a-f]{16})/g, rename), "latin1");
  }
}

/**
 * Leptos depends on wasm-streams, whose `IntoUnderlying*` classes are exported though nothing calls them.
 * Without their two statements with side effects, the bundler drops them.
 * @param {string} script
 */
function dropStreamClasses(script) {
  const sideEffects = /^(if \(Symbol\.dispose\) |const )IntoUnderlying[^;]*;/gm;
  fs.writeFileSync(script, fs.readFileSync(script, "utf8").replace(sideEffects, ""));
}

/**
 * @param {string} outdir receives the wasm files and their scripts
 * @param {(name: string) => string} fingerprint
 * @returns {Record<string, string>} the files of `EMBEDDED_PARTS` by name, after those of the chunks that they share
 */
export function splitWasm(outdir, fingerprint) {
  fs.rmSync(SPLIT, { recursive: true, force: true });
  run("wasm-split-cli", LINKED, SPLIT, "--out-name", "sago");
  const bindings = ["--target", "web", "--keep-lld-exports", "--out-dir", outdir];
  run("wasm-bindgen", ...bindings, path.join(SPLIT, "sago.wasm"));
  const main = path.join(outdir, "sago_bg.wasm");
  run("wasm-opt", "--remove-exports=*intounderlying*", ...OPTIMIZE, main, "-o", main);
  dropStreamClasses(path.join(outdir, "sago.js"));
  numberImports(main, path.join(outdir, "sago.js"));

  const generated = fs.readFileSync(path.join(SPLIT, PART_LOADER), "utf8");
  const embeddedNames = listEmbeddedParts(generated);
  // The generated loader cannot read a file in Node, take a wasm under another media type, or load synchronously.
  let loader = `import { compileWasm, instantiateEmbeddedParts, instantiatePart } from "#wasm";\n${generated}`;
  loader = replace(loader, "await callee();", "if (!instantiateEmbeddedParts(getSharedImports())) await callee();");
  /** @type {Map<string, string>} */
  const files = new Map();
  for (const part of fs.readdirSync(SPLIT).filter((name) => /^(split|chunk)_.*\.wasm$/.test(name))) {
    const name = path.basename(part, ".wasm").replace("split_", "");
    const file = `sago-${name.replaceAll("_", "-")}.wasm`;
    run("wasm-opt", ...OPTIMIZE, path.join(SPLIT, part), "-o", path.join(outdir, file));
    files.set(name, fingerprint(file));
    const fetcher = new RegExp(`fetch\\(new URL\\("\\./${part}"(.*?)WebAssembly\\.instantiateStreaming\\(src,`, "s");
    if (!fetcher.test(loader)) throw new Error(`${PART_LOADER} no longer matches ${fetcher}`);
    loader = loader.replace(fetcher, `compileWasm(new URL("${files.get(name)}"$1instantiatePart("${name}", await src,`);
  }
  fs.writeFileSync(path.join(outdir, PART_LOADER), loader);
  return Object.fromEntries(embeddedNames.map((name) => [name, `${files.get(name)}`]));
}

/**
 * @param {string} loader the generated loader, which has a comment with the names of the parts that share each chunk
 * @returns {string[]} the names of the chunks that `EMBEDDED_PARTS` need, then those parts
 */
function listEmbeddedParts(loader) {
  const chunks = [...loader.matchAll(/\/\* (.*) \*\/\nconst __(chunk_\d+) /g)]
    .filter(([, parts = ""]) => parts.split(", ").some((part) => EMBEDDED_PARTS.includes(part)))
    .map(([, , chunk = ""]) => chunk);
  return [...chunks, ...EMBEDDED_PARTS];
}
