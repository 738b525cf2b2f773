// What a model or an upstream agent gets of a visitor's files, and what the visitor is told.
import assert from "node:assert/strict";
import { test } from "node:test";
import { openChat } from "../support/browser.mjs";
import { createPhoto, createPng, LOCATION, readImageSize } from "../support/images.mjs";
import { collect, PNG, say, serveModel, serveUpstream } from "./helpers.mjs";

/** The bytes of each file in a request to a model or an upstream agent. */
function listFiles({ body }) {
  const parts = body.messages.flatMap(({ content }) => (Array.isArray(content) ? content : []));
  const encoded = parts.map((part) => part.image_url?.url.split(",")[1] ?? part.source?.value);
  return encoded.filter(Boolean).map((base64) => Buffer.from(base64, "base64"));
}

const listNotices = (answer) =>
  answer.calls.filter((call) => call.tool_name === "file_notice").map(({ data }) => `${data.filename} ${data.reason}`);

const createCsv = (rowCount) =>
  Array.from({ length: rowCount }, (_, index) => `row ${index},`.padEnd(49, "x")).join("\n");

const ROUTES = {
  "the widget's protocol": (me, files) => me.ask("See", {}, files),
  async "POST /ag-ui"(me, files) {
    const toPart = async (file) => ({
      type: file.type.startsWith("image/") ? "image" : "document",
      source: { type: "data", mimeType: file.type, value: Buffer.from(await file.bytes()).toString("base64") },
    });
    const content = await Promise.all(files.map(toPart));
    return collect(
      await me.post("/ag-ui", { threadId: "t", runId: "r", messages: [{ id: "u", role: "user", content }] }),
    );
  },
};
const AGENTS = {
  "a model": (t) => serveModel(t),
  "an upstream agent": (t) => serveUpstream(t, () => [say("Hi")]),
};

for (const [route, sendFiles] of Object.entries(ROUTES)) {
  for (const [agent, startAgent] of Object.entries(AGENTS)) {
    test(`photos reach ${agent} through ${route} upright and without metadata`, async (t) => {
      const { me, model, upstream } = await startAgent(t);
      const heic = Buffer.from(`\0\0\0\x18ftypheic\0\0\0\0mif1heic${LOCATION}`);
      const answer = await sendFiles(me, [
        new File([createPhoto(6)], "rotated.jpg", { type: "image/jpeg" }),
        new File([createPhoto(1)], "mislabelled.pdf", { type: "application/pdf" }),
        new File([createPng(4, 2, 8)], "rotated.png", { type: "image/png" }),
        new File([PNG, LOCATION], "trailer.png", { type: "image/png" }),
        new File([heic], "photo.heic", { type: "application/octet-stream" }),
      ]);
      const files = listFiles((model ?? upstream).requests[0]);
      assert.deepEqual(
        files.filter((bytes) => bytes.includes(LOCATION) || /exif/i.test(bytes.toString("latin1"))),
        [],
      );
      assert.deepEqual(files.map(readImageSize), [
        [8, 16],
        [16, 8],
        [2, 4],
        [1, 1],
      ]);
      assert.match(JSON.stringify(answer), /undecodable_image/);
    });
  }
}

test("a large image is downscaled for the model, and a later one arrives too", async (t) => {
  const { me, model } = await serveModel(t, ({ text }) => [text.length > 5 << 20 ? { status: 400 } : "I see."]);
  const first = await me.ask("See", {}, [new File([createPng(8000, 400)], "large.png")]);
  await me.ask("And this", { conversation_id: first.thread }, [new File([PNG], "small.png")]);
  assert.deepEqual(listFiles(model.requests.at(-1)).map(readImageSize), [
    [2000, 100],
    [1, 1],
  ]);
  assert.deepEqual([model.requests.length, listNotices(first)], [2, []]);
});

test("an image that the model rejects is reported, and does not hide a later one", async (t) => {
  const rejected = createPng(2, 2);
  const { me, model } = await serveModel(t, ({ text }) => [
    text.includes(rejected.toString("base64")) ? { status: 400 } : "Yes.",
  ]);
  const first = await me.ask("See", {}, [new File([rejected], "first.png")]);
  const second = await me.ask("And this", { conversation_id: first.thread }, [new File([PNG], "second.png")]);
  assert.deepEqual(listFiles(model.requests.at(-1)), [PNG]);
  assert.deepEqual([listNotices(first), listNotices(second)], [["first.png rejected_image"], []]);
});

test("a model gets the latest eight images", async (t) => {
  const { me, model } = await serveModel(t);
  const createFiles = (width) => Array(5).fill(new File([createPng(width, 1)], "a.png"));
  const { thread } = await me.ask("See", {}, createFiles(1));
  await me.ask("More", { conversation_id: thread }, createFiles(2));
  assert.deepEqual(
    listFiles(model.requests[1]).map((bytes) => readImageSize(bytes)[0]),
    [1, 1, 1, 2, 2, 2, 2, 2],
  );
});

test("a long text file is truncated to fit, and stays for a follow-up question", async (t) => {
  const { me, model } = await serveModel(t);
  const first = await me.ask("Sum it", {}, [new File([createCsv(1400)], "long.csv"), new File(["short"], "short.txt")]);
  const second = await me.ask("and row 3?", { conversation_id: first.thread });
  const [question, ...later] = model.requests[1].body.messages.slice(1).map(({ content }) => content);
  assert.deepEqual(later, ["Hello.", "and row 3?"]);
  assert.match(
    question,
    /row 3,.*x\n\[long\.csv is truncated: you have the first 47\d{3} of its 69999 characters\.\].*short$/s,
  );
  assert.deepEqual([listNotices(first), listNotices(second)], [["long.csv truncated"], []]);
});

test("a text file is truncated further for a model with a small context", async (t) => {
  const overflow = { status: 400, body: '{"error":{"code":"context_length_exceeded"}}' };
  const { me, model } = await serveModel(t, ({ text }) => [text.length > 8000 ? overflow : "Yes."]);
  const answer = await me.ask("Sum it", {}, [new File([createCsv(800)], "long.csv")]);
  assert.deepEqual([answer.text, listNotices(answer)], ["Yes.", ["long.csv truncated"]]);
  assert.match(model.requests.at(-1).text, /row 3,/);
});

test("an upstream agent gets the start of a long text file", async (t) => {
  const { me, upstream } = await serveUpstream(t, () => [say("Hi")]);
  const answer = await me.ask("Sum it", {}, [new File([createCsv(1400)], "long.csv")]);
  assert.match(upstream.requests[0].body.messages[0].content[1].text, /row 3,.*long\.csv is truncated/s);
  assert.deepEqual(listNotices(answer), ["long.csv truncated"]);
});

test("each file that the model cannot read is reported with its reason, and the report is stored", async (t) => {
  const { me } = await serveModel(t);
  const answer = await me.ask("Read", {}, [
    new File([Buffer.from("prénom,âge", "latin1")], "excel.csv", { type: "application/vnd.ms-excel" }),
    new File(["%PDF-1.7"], "invoice.pdf"),
    new File([PNG.subarray(0, 40)], "damaged.png"),
  ]);
  const expected = ["excel.csv unsupported_encoding", "invoice.pdf unsupported_type", "damaged.png undecodable_image"];
  assert.deepEqual(listNotices(answer), expected);
  assert.deepEqual(listNotices({ calls: (await me.messages(answer.thread))[1].tool_call_data }), expected);
});

for (const protocol of ["widget", "AG-UI"]) {
  test(`the widget shows which file the model could not read, on the ${protocol} protocol`, async (t) => {
    const { server } = await serveModel(t);
    const config = protocol === "AG-UI" ? { agUiUrl: `${server.url}/ag-ui` } : {};
    const { page, say: sendText } = await openChat(t, { allowFiles: true, config }, { server });
    const file = { name: "excel.csv", mimeType: "text/csv", buffer: Buffer.from("prénom,âge", "latin1") };
    await page.locator("input[type=file]").setInputFiles(file);
    await sendText("Read this");
    await page.getByText("The assistant could not read excel.csv: the text is not UTF-8.").waitFor();
  });
}
