// What `cargo install` says when the server's build script cannot get the widget.
import assert from "node:assert/strict";
import { execFileSync, spawnSync } from "node:child_process";
import fs from "node:fs";
import path from "node:path";
import { test } from "node:test";
import { scratch } from "./helpers.mjs";

const root = path.resolve(import.meta.dirname, "../..");
const onPath = (program) => execFileSync("which", [program], { encoding: "utf8" }).trim();

test("an install names what it lacks", (t) => {
  const folder = scratch(t);
  const [checkout, bin, script] = ["checkout", "bin", "build"].map((name) => path.join(folder, name));
  execFileSync("rustc", ["--edition=2024", "crates/server/build.rs", "-o", script], { cwd: root });
  fs.mkdirSync(bin);
  fs.mkdirSync(`${checkout}/crates/server`, { recursive: true });
  for (const name of ["Makefile", "scripts"]) fs.cpSync(`${root}/${name}`, `${checkout}/${name}`, { recursive: true });
  fs.writeFileSync(`${checkout}/.cargo-ok`, "");

  const build = (more) => {
    const env = { PATH: bin, HOME: folder, OUT_DIR: folder, CARGO_MANIFEST_DIR: `${checkout}/crates/server`, ...more };
    const { status, stdout, stderr } = spawnSync(script, { env, encoding: "utf8" });
    return `${status} ${stdout}${stderr}`;
  };
  assert.match(build(), /^1 .*cargo::error=.*`make` did not start/s);
  for (const program of ["make", "bash", "dirname", "cargo"]) fs.symlinkSync(onPath(program), `${bin}/${program}`);
  assert.match(build(), /^1 .*cargo::error=.*SAGO_WIDGET_DIR.*setup: Node/s);
  // A Rust that has no wasm target, and no rustup to add it.
  for (const program of ["node", "npm", "rustc"]) fs.symlinkSync(onPath("true"), `${bin}/${program}`);
  assert.match(build(), /^1 .*cargo::error=.*could not install Rust's wasm target/s);
  assert.match(build({ SAGO_WIDGET_DIR: bin }), /^1 .*cargo::error=.*has no sago\.js/s);
  assert.match(build({ SAGO_WIDGET_DIR: `${root}/dist` }), /^0 .*SAGO_EMBEDDED_WIDGET=.*dist\n/s);
});
