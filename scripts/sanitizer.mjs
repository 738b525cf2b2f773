// Builds the sanitizer's wasm. That is slow and it seldom changes, so each build is kept, by what went into it.
import { execFileSync } from "node:child_process";
import { createHash } from "node:crypto";
import fs from "node:fs";
import os from "node:os";
import path from "node:path";

const CRATE = "crates/sanitize";
/** Of sago-markdown it uses only the tokens and how they are written. */
const INPUTS = [
  ...["Cargo.toml", "Trunk.toml", "index.html", "../../Cargo.toml"],
  ...fs.readdirSync(`${CRATE}/src`).map((name) => `src/${name}`),
  ...["steps", "token", "lib"].map((name) => `../markdown/src/${name}.rs`),
];

/** @param {string} outdir receives the wasm, its script and its types */
export function buildSanitizer(outdir) {
  const tree = "tree --locked -p sago-sanitize --target wasm32-unknown-unknown -e normal --prefix none".split(" ");
  const versions = execFileSync("cargo", tree, { encoding: "utf8" }).replace(/ \(.*\)/g, "");
  const hash = createHash("sha256")
    .update(versions)
    .update(execFileSync("rustc", ["--version"]));
  for (const file of INPUTS) hash.update(fs.readFileSync(path.join(CRATE, file)));
  const built = path.join(os.homedir(), ".cache", "sago", `sanitize-${hash.digest("hex").slice(0, 16)}`);

  if (!fs.existsSync(built)) {
    console.error("Building the HTML sanitizer (once)");
    const dist = path.resolve("target/sanitize");
    // These variables describe the outer build.
    const env = Object.fromEntries(
      Object.entries(process.env).filter(
        ([name]) => !/^(TRUNK_|CARGO_UNSTABLE_|CARGO_TARGET_WASM32|RUSTC_BOOTSTRAP)/.test(name),
      ),
    );
    execFileSync("trunk", ["build", "--dist", dist], { cwd: CRATE, env, stdio: "inherit" });
    const partial = `${built}.${process.pid}`;
    fs.cpSync(dist, partial, { recursive: true, filter: (file) => !file.endsWith(".html") });
    if (fs.existsSync(built)) fs.rmSync(partial, { recursive: true });
    else fs.renameSync(partial, built);
  }
  fs.cpSync(built, outdir, { recursive: true });
}
