// The webhook and a form's receiver, when they fail.
import assert from "node:assert/strict";
import { test } from "node:test";
import { startRecorder } from "../support/model.mjs";
import { refused, serve, until, visitor } from "./helpers.mjs";

const FAULTS = {
  "it answered 500": (response) => response.writeHead(500).end(),
  "it answered 302": (response) => response.writeHead(302, { location: "/elsewhere" }).end(),
  "connection closed": (response) => response.destroy(),
  invalid: (response) => response.socket.end("nonsense\r\n\r\n"),
  "timed out": () => {},
};

/** A receiver that fails its first request, and a server that posts to it. */
async function serveReceiver(t, fail, config) {
  const receiver = await startRecorder((_, response) =>
    receiver.requests.length === 1 ? fail(response) : response.end(),
  );
  t.after(receiver.stop);
  const server = await serve(t, {
    config: `${config}\nurl = "${receiver.url}"\nsecret_env = "S"`,
    env: { S: "secret" },
  });
  return { requests: receiver.requests, server, me: visitor(server) };
}

function assertRepeated([first, second, ...more]) {
  assert.deepEqual(
    [second.url, second.headers["sago-delivery"], second.text, more],
    ["/", first.headers["sago-delivery"], first.text, []],
  );
}

test("a failed delivery is logged, and made again under the same id", { concurrency: true }, async (t) => {
  const cases = Object.entries(FAULTS).flatMap(([cause, fail]) => [
    t.test(`a ticket: ${cause}`, async (t) => {
      const { requests, server, me } = await serveReceiver(t, fail, "[webhook]");
      assert.equal((await me.ticket()).status, 200);
      await until(() => requests.length === 2 && server.log().includes(cause));
      await until(async () => !(await server.inbox("tickets")).includes("not accepted"));
      assertRepeated(requests);
    }),
    t.test(`a form: ${cause}`, async (t) => {
      const { requests, server, me } = await serveReceiver(t, fail, "[forms.demo]\nschema = {}");
      const send = () => me.post("forms/submit", { name: "demo", values: { seats: 3 }, idempotency_key: "k" });
      await refused(send(), 502, "forward_failed");
      await until(() => server.log().includes(cause));
      assert.equal((await send()).status, 200);
      assertRepeated(requests);
      assert.equal((await server.inbox("forms.csv")).match(/seats/g).length, 1);
    }),
  ]);
  await Promise.all(cases);
});
