// The site on which a release's data folder was made, and how all of that folder is read.
import { createHash } from "node:crypto";
import { startModel, startRecorder } from "../../support/model.mjs";
import { startServer } from "../../support/server.mjs";
import { DOCS, visitor } from "../helpers.mjs";

export const PUBLIC_URL = "https://chat.example.com";
export const IDENTITY = { "x-user-anon-id": "a-visitor-from-an-earlier-release" };

export async function startSite({ data, binary, acceptsEvents }) {
  const model = await startModel();
  const webhook = await startRecorder((_, response) => response.writeHead(acceptsEvents ? 200 : 503).end());
  const upstream = await startRecorder(({ body }, response) => {
    const interrupts = [{ id: "i", reason: "confirmation", message: "Refund?" }];
    const events = [
      { type: "RUN_STARTED" },
      { type: "STATE_SNAPSHOT", snapshot: { order: 7 } },
      { type: "ACTIVITY_SNAPSHOT", messageId: "a", activityType: "plan", content: { step: 1 } },
      { type: "RUN_FINISHED", outcome: body.resume ? undefined : { type: "interrupt", interrupts } },
    ];
    response.end(events.map((event) => `data: ${JSON.stringify(event)}\n\n`).join(""));
  });
  const config = `
    public_url = "${PUBLIC_URL}"
    ${model.config}
    [[agents]]\nid = "upstream"\nkind = "ag-ui"\nurl = "${upstream.url}"
    [[agents]]\nid = "docs"\nkind = "search"
    [[ticket_form.fields]]\nid = "order"\ntitle = "Order"
    [forms.demo]\nschema = {}
    [webhook]\nurl = "${webhook.url}"\nsecret_env = "SECRET"
    [limits]\nfile_link_seconds = 4000000000`;
  const server = await startServer({ data, binary, config, docs: DOCS, env: { SECRET: "secret" } });
  const me = visitor(server, IDENTITY);
  return {
    model,
    webhook,
    upstream,
    server,
    me,
    /** The thread id under which the upstream knows a client of /ag-ui. */
    async upstreamThread() {
      await (await me.post("/ag-ui?agent=upstream", { threadId: "t", runId: "r", messages: [] })).text();
      return upstream.requests.at(-1).body.threadId;
    },
    download: async (url) => Buffer.from(await (await fetch(url.replace(PUBLIC_URL, server.url))).arrayBuffer()),
    async stop() {
      await server.stop();
      for (const mock of [model, webhook, upstream]) mock.stop();
    },
  };
}

/** Every thread and export. A file's link, which differs each time, gives way to a hash of its bytes. */
export async function readAll({ me, server, download }) {
  const threads = [];
  for (const { id } of (await (await me.get("conversations")).json()).data) {
    threads.push(await (await me.get(`conversations/${id}`)).json());
  }
  for (const file of threads.flatMap(({ messages }) => messages).flatMap((message) => message.attachments ?? [])) {
    file.file_url = createHash("sha256")
      .update(await download(file.file_url))
      .digest("hex");
  }
  const exports = {};
  for (const list of ["tickets", "conversations", "feedback", "forms"])
    exports[list] = await server.inbox(`${list}.csv`);
  return { threads, exports };
}
