// Runs the real sago-server on a free loopback port.
import { spawn } from "node:child_process";
import { once } from "node:events";
import fs from "node:fs";
import os from "node:os";
import path from "node:path";

const root = path.resolve(import.meta.dirname, "../..");

// Every test comes from one address, so rate limits are lifted unless a test has its own [limits].
const NO_RATE_LIMITS = `
[limits]
requests_per_minute = 100000000
messages_per_minute = 100000000
tickets_per_hour = 100000000
upload_mib_per_hour = 1000000
model_turns_per_day = 100000000
`;

/**
 * @param {object} [options]
 * @param {string | Record<string, string | Uint8Array>} [options.docs] a folder, or files by their paths
 * @param {string} [options.config] the text of sago.toml
 * @param {string} [options.data] a data folder to use and keep, in place of a temporary one
 * @param {Record<string, string>} [options.env]
 * @param {number} [options.port]
 * @param {string | null} [options.widget] the folder to serve, or null for the embedded files
 * @param {string} [options.binary]
 */
export async function startServer({ docs = {}, config = "", data, env, port = 0, widget, binary } = {}) {
  const scratch = fs.mkdtempSync(path.join(os.tmpdir(), "sago-"));
  const dataDir = data ?? path.join(scratch, "data");
  const docsDir = typeof docs === "string" ? docs : writeFiles(path.join(scratch, "docs"), docs);
  const configFile = path.join(scratch, "sago.toml");
  fs.writeFileSync(configFile, config.includes("[limits]") ? config : config + NO_RATE_LIMITS);

  const args = ["--listen", `127.0.0.1:${port}`, "--data", dataDir, "--docs", docsDir, "--config", configFile];
  if (widget !== null) args.push("--widget", widget ?? path.join(root, "dist"));
  const program = binary ?? process.env.SAGO_SERVER ?? path.join(root, "target/debug/sago-server");
  const child = spawn(program, args, { env: { ...process.env, ...env }, stdio: ["ignore", "pipe", "pipe"] });
  const kill = () => child.kill("SIGKILL");
  process.once("exit", kill);
  const closed = once(child, "close").finally(() => {
    process.off("exit", kill);
    fs.rmSync(scratch, { recursive: true, force: true });
  });

  let output = "";
  const url = await new Promise((resolve, reject) => {
    for (const stream of [child.stdout, child.stderr]) {
      stream.setEncoding("utf8").on("data", (text) => {
        output += text;
        const address = output.match(/^listening on (\S+)\n/m)?.[1];
        if (address) resolve(address);
      });
    }
    closed.then(() => reject(new Error(`sago-server ended: ${output}`)), reject);
  });

  const inboxToken = fs.readFileSync(path.join(dataDir, "inbox-token"), "utf8").trim();
  return {
    url,
    dataDir,
    docsDir,
    inboxToken,
    pid: child.pid,
    log: () => output,
    /** The text of an inbox page or export, such as `tickets.csv`. */
    inbox: async (page) =>
      (await fetch(`${url}/inbox/${page}`, { headers: { authorization: `Bearer ${inboxToken}` } })).text(),
    /** Resolves to the exit code. */
    async stop(signal = "SIGKILL") {
      child.kill(signal);
      return (await closed)[0];
    },
  };
}

export function writeFiles(folder, files) {
  fs.mkdirSync(folder, { recursive: true });
  for (const [name, content] of Object.entries(files)) {
    fs.mkdirSync(path.dirname(path.join(folder, name)), { recursive: true });
    fs.writeFileSync(path.join(folder, name), content);
  }
  return folder;
}
