// Runs the recipes of examples/ag-ui on loopback, each with a scripted model. scripts/setup.sh installs them.
import { spawn } from "node:child_process";
import { once } from "node:events";
import os from "node:os";
import path from "node:path";
import { createInterface } from "node:readline";

const TOOLS = process.env.SAGO_TOOLS ?? path.join(os.homedir(), ".cache/sago/tools");

/** `framework` is "pydantic-ai" or "langgraph". `site` is the one origin that it allows. */
export async function startFramework(framework, site = "http://127.0.0.1") {
  const script = path.join(import.meta.dirname, `serve_${framework.replace("-", "_")}.py`);
  const env = {
    ...process.env,
    PYTHONPATH: path.join(import.meta.dirname, "../../../examples/ag-ui", framework),
    PYTHONDONTWRITEBYTECODE: "1",
    LANGSMITH_TRACING: "false",
  };
  const child = spawn(path.join(TOOLS, framework, "bin/python"), [script, site], { env });
  let log = "";
  child.stderr.on("data", (text) => {
    log += text;
  });
  const closed = once(child, "close");
  const failed = closed.then(() => Promise.reject(new Error(`${framework} did not start:\n${log}`)));
  const [url] = await Promise.race([once(createInterface(child.stdout), "line"), failed]);
  return {
    url,
    log: () => log,
    /** What the model was asked: `{messages: [role, text][], instructions, tools, cancelled}` for each call. */
    modelCalls: async () => (await fetch(`${url}model-calls`)).json(),
    async stop() {
      child.kill("SIGKILL");
      await closed;
    },
  };
}
