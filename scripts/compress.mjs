import fs from "node:fs";
import path from "node:path";
import zlib from "node:zlib";

/**
 * Writes a .br and a .gz beside each file that browsers fetch, for a server to send as they are.
 * @param {string} folder
 */
export function precompress(folder) {
  const names = fs.readdirSync(folder, { recursive: true, encoding: "utf8" });
  for (const name of names.filter((name) => /\.(m?js|wasm|bin|css|html|svg)$/.test(name))) {
    const file = path.join(folder, name);
    const bytes = fs.readFileSync(file);
    fs.writeFileSync(`${file}.br`, zlib.brotliCompressSync(bytes));
    fs.writeFileSync(`${file}.gz`, zlib.gzipSync(bytes, { level: 9 }));
  }
}
