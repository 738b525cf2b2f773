// Stands in for the client until the wasm has loaded.
import type { AgoClient } from "../api.js";
import type { Connection } from "./connection.js";

/** Their result is needed at once, so they cannot wait in a queue. */
const READS = /^(get(User|Re|Context|State)|isState|remove|unregisterFunction|registerResume|internals)/;
/** They return nothing and need no network, so they do not start the load. The rest return promises. */
const QUIET = /^(on|off|destroy|update|set|(un)?register)|(Context|Changed|Activity)$/;

type Method = (...args: unknown[]) => unknown;

export function earlyClient(connection: Connection, onConfig: (config: object) => void): AgoClient {
  return new Proxy({} as AgoClient, {
    get(_, name) {
      const real = connection.client;
      if (real) {
        const member: unknown = Reflect.get(real, name);
        return typeof member === "function" ? member.bind(real) : member;
      }
      if (name === "isGenerating") return () => false;
      // What `await`, `JSON.stringify` and frameworks probe an object for.
      if (typeof name !== "string" || /^(then|to[A-Z]|_|\$)/.test(name)) return undefined;
      return (...args: unknown[]) => {
        const call = ({ client }: { client: AgoClient }) => (Reflect.get(client, name) as Method).apply(client, args);
        if (READS.test(name)) return call(connection.now(`client.${name}()`));
        if (name === "updateConfig") onConfig(args[0] as object);
        if (QUIET.test(name)) return connection.whenLoaded(call);
        return connection.request(call, name !== "waitFor");
      };
    },
  });
}
