// The model, server and host page on which Firefox and WebKit run the main flow.
import fs from "node:fs";
import path from "node:path";
import { startHost, strictPolicy } from "../support/browser.mjs";
import { PNG } from "../support/files.mjs";
import { gate } from "../support/mock.mjs";
import { startModel } from "../support/model.mjs";
import { startServer } from "../support/server.mjs";
import { hostPage } from "./pages.mjs";

/** The model's first answer never ends. `imagePath` is a file to attach. */
export async function startMainFlowSite(t) {
  const model = await startModel(async function* () {
    yield "Within **thirty days**";
    yield gate();
  });
  t.after(() => model.stop());
  const server = await startServer({ docs: { "returns.md": "# Returns\n\nReturn a parcel.\n" }, config: model.config });
  t.after(() => server.stop());
  const imagePath = path.join(server.docsDir, "real.png");
  fs.writeFileSync(imagePath, PNG);
  // Both browsers apply the policy to the page's own icon.
  const policy = strictPolicy(server.url).replace("img-src", "img-src 'self'");
  const url = await startHost(t, server.url, { html: hostPage("main-flow"), policy });
  return { model, server, url, imagePath };
}
