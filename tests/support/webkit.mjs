// WebKitGTK through its WebDriver server. It has no headless mode, so it runs on a virtual display.
import { spawn } from "node:child_process";
import { once } from "node:events";
import net from "node:net";
import { eventually } from "./browser.mjs";

export const ENTER = "\uE007";
const ELEMENT_KEY = "element-6066-11e4-a52e-4f735466cecf";

async function findFreePort() {
  const server = net.createServer().listen(0, "127.0.0.1");
  await once(server, "listening");
  const { port } = server.address();
  await once(server.close(), "close");
  return port;
}

/** Starts a browser with one window, which ends with the test `t`. */
export async function startWebKit(t) {
  const xvfb = spawn("Xvfb", ["-displayfd", "1", "-screen", "0", "1280x900x24"], {
    stdio: ["ignore", "pipe", "ignore"],
  });
  let driver;
  t.after(() => {
    // The driver's process group includes the browser.
    if (driver?.pid) process.kill(-driver.pid, "SIGKILL");
    xvfb.kill();
  });
  await once(xvfb, "spawn");
  const [displayNumber] = await once(xvfb.stdout, "data");
  const port = await findFreePort();
  const env = { ...process.env, DISPLAY: `:${displayNumber}`.trim(), GDK_BACKEND: "x11" };
  driver = spawn("WebKitWebDriver", [`--port=${port}`], { env, stdio: "ignore", detached: true });
  await once(driver, "spawn");

  async function sendCommand(path, parameters) {
    const init = parameters && { method: "POST", body: JSON.stringify(parameters) };
    const response = await fetch(`http://127.0.0.1:${port}${path}`, init);
    const { value } = await response.json();
    if (!response.ok) throw new Error(`WebDriver ${path} failed with ${value.error}: ${value.message}`);
    return value;
  }
  await eventually(async () => (await sendCommand("/status")).ready);
  const { sessionId } = await sendCommand("/session", { capabilities: {} });
  const sendSessionCommand = (path, parameters = {}) => sendCommand(`/session/${sessionId}/${path}`, parameters);

  return {
    goto: (url) => sendSessionCommand("url", { url }),
    reload: () => sendSessionCommand("refresh"),
    /** Runs `callback` in the page, and returns its awaited result. An element is returned as a reference. */
    evaluate: (callback, ...args) =>
      sendSessionCommand("execute/sync", { script: `return (${callback})(...arguments)`, args }),
    click: (element) => sendSessionCommand(`element/${element[ELEMENT_KEY]}/click`),
    /** Types into `element`. For a file input, `text` is the path of the file to pick. */
    type: (element, text) => sendSessionCommand(`element/${element[ELEMENT_KEY]}/value`, { text }),
  };
}
