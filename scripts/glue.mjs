// Prepares what wasm-bindgen wrote for the bundler.
import fs from "node:fs";
import path from "node:path";
import vm from "node:vm";

const GLUE = "target/glue";

/**
 * Moves the scripts and types to where `#glue/*` resolves.
 * @param {string} outdir
 */
export function takeGlue(outdir) {
  fs.mkdirSync(GLUE, { recursive: true });
  for (const name of fs.readdirSync(outdir).filter((name) => /\.(js|d\.ts)$/.test(name))) {
    fs.copyFileSync(path.join(outdir, name), path.join(GLUE, name));
    fs.rmSync(path.join(outdir, name));
  }
}

/**
 * Has every call into the wasm pass js/crash.ts, which notices a panic. It also keeps the first instance,
 * since `sago-chat` may start the wasm synchronously while a widget is still instantiating it.
 */
export function watchGlue() {
  const file = path.join(GLUE, "sago.js");
  const glue = fs.readFileSync(file, "utf8");
  const watched = glue.replace(
    /(function __wbg_finalize_init\(.*?\{)(.*?)wasm = instance\.exports/s,
    "$1 if (wasm !== undefined) return wasm;$2wasm = watchForCrashes(instance.exports)",
  );
  if (watched === glue) throw new Error(`${file} no longer takes the wasm's exports where expected.`);
  fs.writeFileSync(file, `import { watchForCrashes } from "../../js/crash.js";\n${watched}`);
}

/** Replaces `instanceof` for web platform classes, whose globals a page may have replaced, by js/globals.ts. */
export function replaceInstanceChecks() {
  const file = path.join(GLUE, "sago.js");
  const languageGlobals = vm.runInNewContext("Object.getOwnPropertyNames(globalThis)");
  // Only the checks of the wasm's imports assign to `result`.
  const glue = fs
    .readFileSync(file, "utf8")
    .replace(/result = (\S+) instanceof (\w+);/g, (check, value, className) =>
      languageGlobals.includes(className) ? check : `result = isInstanceOf(${value}, "${className}");`,
    );
  if (!glue.includes('"Window");')) throw new Error(`${file} no longer checks for a Window where expected.`);
  fs.writeFileSync(file, `import { isInstanceOf } from "../../js/globals.js";\n${glue}`);
}
