// Times one JavaScript client on one body, and prints `{ms, text}` as the native bench does.
// Usage: node case.mjs peer|sago FILE PASSES
import fs from "node:fs";

const [library, file = "", passes] = process.argv.slice(2);
const READ_BYTES = 16 * 1024;
const url = "http://127.0.0.1/";
const body = fs.readFileSync(file);

globalThis.fetch = async (input, init) => {
  // Each client pays for one `Request`, whether it or `fetch` builds it.
  if (!(input instanceof Request)) new Request(input, init);
  let start = 0;
  const pieces = new ReadableStream({
    pull(stream) {
      stream.enqueue(body.subarray(start, start + READ_BYTES));
      start += READ_BYTES;
      if (start >= body.length) stream.close();
    },
  });
  return new Response(pieces, { headers: { "content-type": "text/event-stream" } });
};

/** Each pass is a new thread, and gives the length of the assistant's text. Both listen for every piece of it. */
const LIBRARIES = {
  async peer() {
    const { HttpAgent } = await import("@ag-ui/client");
    const agent = new HttpAgent({ url });
    return async () => {
      agent.setMessages([]);
      agent.setState({});
      await agent.runAgent({}, { onTextMessageContentEvent() {} });
      const answers = agent.messages.filter(({ role }) => role === "assistant");
      return answers.map(({ content }) => content ?? "").join("").length;
    };
  },
  async sago() {
    const { AgoClient } = await import(new URL("../../dist/sago.mjs", import.meta.url).href);
    const client = new AgoClient({ agUiUrl: url, widgetId: "visitor" });
    client.on("message:chunk", () => {});
    return async () => {
      return (await client.sendMessage("Go")).content.replaceAll("\n\n", "").length;
    };
  },
};

const pass = await LIBRARIES[library === "peer" ? "peer" : "sago"]();
// A long body warms the engine up by itself.
for (let left = Math.floor(Number(passes) / 2); left > 0; left--) await pass();
let text = 0;
const times = [];
while (times.length < Number(passes)) {
  const start = performance.now();
  text = await pass();
  times.push(performance.now() - start);
}
console.log(JSON.stringify({ ms: times.sort((a, b) => a - b)[times.length >> 1], text }));
