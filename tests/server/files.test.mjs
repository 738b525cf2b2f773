import assert from "node:assert/strict";
import { randomBytes } from "node:crypto";
import fs from "node:fs";
import { test } from "node:test";
import { brotliCompressSync, gzipSync } from "node:zlib";
import { writeFiles } from "../support/server.mjs";
import { PNG, refused, scratch, serve, until, visitor } from "./helpers.mjs";

const upload = async (me, ...files) => (await me.ask("", {}, files)).frames[0].user_attachments;

test("only the bytes make a file an image, and all else is a download", async (t) => {
  const me = visitor(await serve(t));
  const script = "<script>alert(1)</script>";
  const stored = await upload(
    me,
    new File([PNG], "real.txt", { type: "text/html" }),
    new File([script], "fake.png", { type: "image/png" }),
    new File([PNG.subarray(0, 8), script], "signature.png", { type: "image/png" }),
    new File([`<svg xmlns="http://www.w3.org/2000/svg">${script}</svg>`], "a.svg", { type: "image/svg+xml" }),
    new File(["BMW is no bitmap, though it starts like one."], '../"見積"\u202e.bmp'),
  );
  assert.deepEqual(
    stored.map((file) => file.is_safe_image),
    [true, false, false, false, false],
  );
  assert.equal(stored[4].name, '"見積".bmp');
  for (const file of stored) {
    const { headers } = await fetch(file.file_url);
    assert.equal(headers.get("content-type"), file.is_safe_image ? "image/png" : "application/octet-stream");
    assert.match(headers.get("content-disposition"), file.is_safe_image ? /^inline;/ : /^attachment;/);
    assert.equal(headers.get("x-content-type-options"), "nosniff");
  }
});

test("a link opens only its own file, and only for a while", async (t) => {
  const me = visitor(await serve(t, { config: "[limits]\nfile_link_seconds = 1\nrequests_per_minute = 100000" }));
  const [a, b] = await upload(me, new File(["a"], "a"), new File(["b"], "b"));
  await refused(fetch(a.file_url.replace(a.id, b.id)), 403, "forbidden");
  await refused(fetch(a.file_url.replace("pass=", "pass=9")), 403, "forbidden");
  await refused(fetch(a.file_url.split("?")[0]), 403, "forbidden");
  await until(async () => (await fetch(a.file_url)).status === 403);
});

test("uploads are taken at their limits and refused past them", async (t) => {
  const me = visitor(await serve(t));
  const file = (bytes) => new File([Buffer.alloc(bytes)], "a.bin");
  const contents = [10 << 20, 10 << 20, (10 << 20) - 1, 10 << 20, 0].map((size) => randomBytes(size));
  const stored = await upload(me, ...contents.map((bytes) => new File([bytes], "a.bin")));
  for (const [i, bytes] of contents.entries()) {
    assert(bytes.equals(Buffer.from(await (await fetch(stored[i].file_url)).arrayBuffer())));
  }
  await refused(me.send("", {}, [file((10 << 20) + 1)]), 413, "file_too_large");
  await refused(me.send("", {}, Array(6).fill(file(1))), 413, "too_many_files");
  assert.equal((await (await me.get("conversations")).json()).total, 1);
});

test("the widget's files go to any origin, compressed, and cached by their hash", async (t) => {
  const widget = writeFiles(`${scratch(t)}/dist`, {
    "index.html": "demo",
    "sago.js": "plain",
    "sago.js.br": brotliCompressSync("compressed"),
    "sago-0123456789.wasm": "wasm",
    "entities-0123456789.bin.br": brotliCompressSync("table"),
    "demo/shop.css.gz": gzipSync("style"),
    "../outside": "secret",
  });
  const { url } = await serve(t, { widget });
  const get = (name, headers) => fetch(`${url}/${name}`, { headers: { origin: "https://any.example", ...headers } });
  assert.equal(await (await get("")).text(), "demo");
  assert.equal(await (await get("sago.js", { "accept-encoding": "gzip, br" })).text(), "compressed");
  assert.equal(await (await get("sago.js", { "accept-encoding": "br;q=0" })).text(), "plain");

  const { headers } = await get("sago.js");
  assert.deepEqual([headers.get("cache-control"), headers.get("access-control-allow-origin")], ["no-cache", "*"]);
  assert.equal((await get("sago.js", { "if-none-match": headers.get("etag") })).status, 304);
  assert.equal((await get("sago.js", { "if-none-match": `"old", W/${headers.get("etag")}` })).status, 304);
  assert.equal((await get("sago.js", { "if-none-match": '"old"' })).status, 200);
  for (const [name, ...expected] of [
    ["entities-0123456789.bin", "table", "application/octet-stream"],
    ["demo/shop.css", "style", "text/css; charset=utf-8"],
  ]) {
    const response = await get(name, { "accept-encoding": "GZIP, BR" });
    assert.deepEqual([await response.text(), response.headers.get("content-type")], expected);
  }
  const wasm = await get("sago-0123456789.wasm");
  assert.equal(wasm.headers.get("content-type"), "application/wasm");
  assert.match(wasm.headers.get("cache-control"), /immutable/);
  assert.equal((await get("..%2Foutside")).status, 404);
});

test("the binary holds the built widget", async (t) => {
  const { url } = await serve(t, { widget: null });
  const response = await fetch(`${url}/sago.js`, { headers: { "accept-encoding": "br", "sec-fetch-dest": "script" } });
  assert.equal(response.headers.get("content-encoding"), "br");
  assert.equal(await response.text(), fs.readFileSync(new URL("../../dist/sago.js", import.meta.url), "utf8"));
});
