// The same views in front of real AG-UI frameworks.
import assert from "node:assert/strict";
import { test } from "node:test";
import { startFramework } from "../ag-ui/support/frameworks.mjs";
import { chatOf, mount, openPage } from "../support/browser.mjs";

for (const framework of ["pydantic-ai", "langgraph"]) {
  test(`an approval that ${framework} asks for is confirmed, and no thumb leads nowhere`, async (t) => {
    const { page, url } = await openPage(t, { policy: "" });
    const agent = await startFramework(framework, url);
    t.after(() => agent.stop());
    await mount(page, { config: { agUiUrl: agent.url }, feedback: true });
    const { say, button } = chatOf(page);
    await say("refund");
    await button("Confirm").click();
    await page.getByText("Confirmed").waitFor();
    await button("Copy answer").waitFor();
    assert.match((await agent.modelCalls()).at(-1).messages.at(-1).join(), /^tool,.*refund/i);
    assert.equal(await button("Helpful").count(), 0);
  });
}
