// A scripted OpenAI-compatible model on loopback, and a recorder for webhooks and the like.
import { once } from "node:events";
import http from "node:http";

/** Serves `handle(request, response)`, where a request is `{url, headers, text, body, closed}`. */
export async function startRecorder(handle = (_, response) => response.end()) {
  const requests = [];
  const server = http.createServer(async (incoming, response) => {
    const closed = once(response, "close");
    const text = Buffer.concat(await incoming.toArray().catch(() => [])).toString();
    if (!incoming.complete) return;
    const request = { url: incoming.url, headers: incoming.headers, text, body: JSON.parse(text || "null"), closed };
    requests.push(request);
    await handle(request, response);
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  return {
    url: `http://127.0.0.1:${server.address().port}`,
    requests,
    stop() {
      server.close();
      server.closeAllConnections();
    },
  };
}

/**
 * `model.script` is a generator function of the request. It yields text, `{call, args, id?}`, or a promise
 * to wait for. First it may yield `{status, headers?, body?}` to refuse; `{raw}` is sent as it is, and ends the body.
 */
export async function startModel(script = () => ["Hello."]) {
  const model = await startRecorder(async (request, response) => {
    const send = (delta, finish_reason = null) =>
      response.write(`data: ${JSON.stringify({ choices: [{ index: 0, delta, finish_reason }] })}\n\n`);
    let index = 0;
    for await (const step of model.script(request)) {
      if (step?.status) return response.writeHead(step.status, step.headers).end(step.body);
      if (step?.raw !== undefined) return response.end(step.raw);
      if (typeof step === "string") send({ content: step });
      if (step?.call) {
        const text = typeof step.args === "string" ? step.args : JSON.stringify(step.args ?? {});
        const opening = { name: step.call, arguments: text.slice(0, 1) };
        send({ tool_calls: [{ index, id: step.id ?? `call_${index}`, type: "function", function: opening }] });
        send({ tool_calls: [{ index: index++, function: { arguments: text.slice(1) } }] });
      }
    }
    send({}, index ? "tool_calls" : "stop");
    response.end("data: [DONE]\n\n");
  });
  model.script = script;
  /** The agent's table for sago.toml. More of its keys may follow. */
  model.config = `[[agents]]\nid = "model"\nkind = "openai"\nurl = "${model.url}/v1"\nmodel = "scripted"\n`;
  return model;
}
