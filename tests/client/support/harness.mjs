import * as sago from "../../../dist/sago.mjs";
import { backend } from "./backend.mjs";

export { sago };

const EVENTS = `message:start message:chunk message:answer-complete message:complete message:stopped message:error
  message:waiting-client message:empty conversation:loaded conversation:title context:changed toolCall:received
  toolCall:form function:invoke function:awaiting-approval function:result form:submitted form:error
  activity:recorded`.split(/\s+/);

/** A client of `sdk` on a scripted backend, with its events and console output recorded. */
export async function setUp(t, routes, config = {}, sdk = sago) {
  const server = await backend(t, routes);
  const printed = [];
  for (const level of ["warn", "error"]) t.mock.method(console, level, (...words) => printed.push(words.join(" ")));
  const client = new sdk.AgoClient({ baseUrl: server.url, widgetId: "visitor-1", ...config });
  t.after(() => client.destroy());
  const events = [];
  for (const name of EVENTS) client.on(name, (payload) => events.push([name, structuredClone(payload)]));
  const names = () => events.map(([name]) => name).filter((name) => !/^(activity|context):/.test(name));
  return { sdk, client, server, events, names, printed };
}

export const tool = (name, handler, more) => ({
  name,
  description: `Does ${name}`,
  parameters: { type: "object", properties: {} },
  handler,
  ...more,
});

export function deferred() {
  let resolve;
  const promise = new Promise((settle) => {
    resolve = settle;
  });
  return { promise, resolve, wait: () => promise };
}

export function memoryStorage(initial = {}) {
  const items = { ...initial };
  return {
    items,
    getItem: (key) => items[key] ?? null,
    setItem(key, value) {
      items[key] = value;
    },
  };
}

/** Sets properties of the global object for the length of a test. */
export function useGlobals(t, values) {
  for (const [name, value] of Object.entries(values)) {
    const before = Object.getOwnPropertyDescriptor(globalThis, name);
    Object.defineProperty(globalThis, name, { value, configurable: true, writable: true });
    t.after(() => (before ? Object.defineProperty(globalThis, name, before) : delete globalThis[name]));
  }
}

export const pageAt = (pathname) => ({
  window: { location: { href: `https://shop.test${pathname}`, pathname } },
  document: { title: "Shop" },
});

/** A round trip to the backend: any request that the client had already begun has arrived by then. */
export const quiet = (client) => client.getConversations().catch(() => {});

/** Stops the clock, and gives a function that moves it on and fires the client's timers, but not those of `fetch`. */
export function useClock(t) {
  const { setTimeout, clearTimeout } = globalThis;
  const timers = new Map();
  let now = Date.now();
  const clear = (timer) => {
    timers.delete(timer);
    clearTimeout(timer);
  };
  useGlobals(t, {
    clearTimeout: clear,
    setTimeout(action, delay, ...rest) {
      if (!new Error().stack.split("\n")[2].includes("/dist/")) return setTimeout(action, delay, ...rest);
      const fire = () => {
        clear(timer);
        action();
      };
      const timer = setTimeout(fire, delay);
      timers.set(timer, { fire, due: Date.now() + delay });
      return timer;
    },
  });
  t.mock.method(Date, "now", () => now);
  return (milliseconds) => {
    now += milliseconds;
    for (const { fire, due } of [...timers.values()]) if (due <= Date.now()) fire();
  };
}

/** Resolves once the client has taken `length` bytes of a response's body, and asks for more. */
export function watchReads(t, length) {
  const { promise, resolve } = deferred();
  const { fetch } = globalThis;
  useGlobals(t, {
    async fetch(request) {
      const response = await fetch(request);
      const reader = response.body.getReader();
      let taken = 0;
      async function pull(body) {
        if (taken >= length) resolve();
        const { done, value } = await reader.read();
        taken += value?.length;
        done ? body.close() : body.enqueue(value);
      }
      return new Response(new ReadableStream({ pull }, { highWaterMark: 0 }), response);
    },
  });
  return promise;
}
