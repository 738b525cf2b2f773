// One scripted AG-UI agent, reached directly or through sago-server.
import { STARTED } from "../ag-ui/support/agent.mjs";
import { chatOf, mount, openPage } from "../support/browser.mjs";
import { startRecorder } from "../support/model.mjs";
import { startServer } from "../support/server.mjs";

export const BACKENDS = ["AG-UI", "sago-server"];

/**
 * Opens a widget whose agent answers run number `index` with the events of `respond(index)`, after RUN_STARTED.
 * `inputs` holds each run's input. With AG-UI, `window.RATINGS` holds what `onFeedback` was given.
 */
export async function openAgentChat(t, backend, respond, options = {}) {
  const inputs = [];
  const agent = await startRecorder(({ body }, response) => {
    response.writeHead(200, { "access-control-allow-origin": "*", "access-control-allow-headers": "*" });
    if (!body?.runId) return response.end();
    const ids = { threadId: body.threadId, runId: body.runId };
    const events = [STARTED, ...respond(inputs.push(body) - 1)];
    const addIds = (event) => (event.runId ? { ...event, ...ids } : event);
    response.end(events.map((event) => `data: ${JSON.stringify(addIds(event))}\n\n`).join(""));
  });
  t.after(agent.stop);
  const isDirect = backend === "AG-UI";
  const config = `[[agents]]\nid = "up"\nkind = "ag-ui"\nurl = "${agent.url}"`;
  const server = isDirect ? undefined : await startServer({ config });
  t.after(() => server?.stop());
  const { page } = await openPage(t, { server, policy: "" });

  async function mountWidget() {
    const given = await page.evaluateHandle(
      ([options, agUiUrl]) => {
        window.RATINGS = [];
        const config = agUiUrl && { agUiUrl, onFeedback: (rating) => void RATINGS.push(rating) };
        return { ...options, persistConversation: true, config };
      },
      [options, isDirect ? agent.url : undefined],
    );
    await mount(page, given);
  }
  await mountWidget();
  return { page, inputs, ...chatOf(page), reload: () => page.reload().then(mountWidget) };
}
