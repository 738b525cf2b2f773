import * as check from "./check.js";
import { logger } from "./logger.js";

interface Registration {
  listener(payload: unknown): unknown;
  once: boolean;
  removed: boolean;
}

/** Listeners run at once, in the order added. One that throws is logged, and the rest go on. */
export class EventEmitter<Events = Record<string, unknown>> {
  /** Each list is replaced, never changed, so that a listener may come or go during an event. */
  readonly #registrations = new Map<keyof Events, readonly Registration[]>();

  on<Name extends keyof Events>(event: Name, listener: (payload: Events[Name]) => void): void {
    this.#add(event, listener, false);
  }

  once<Name extends keyof Events>(event: Name, listener: (payload: Events[Name]) => void): void {
    this.#add(event, listener, true);
  }

  off<Name extends keyof Events>(event: Name, listener: (payload: Events[Name]) => void): void {
    this.#remove(event, (registration) => registration.listener === listener);
  }

  /** The next payload. With a `timeout` in milliseconds, it rejects if none has come by then. */
  waitFor<Name extends keyof Events>(event: Name, options?: { timeout?: number }): Promise<Events[Name]> {
    return new Promise((resolve, reject) => {
      const timeout = check.limit(options?.timeout, "timeout");
      let timer: ReturnType<typeof setTimeout> | undefined;
      const listener = (payload: Events[Name]): void => {
        clearTimeout(timer);
        resolve(payload);
      };
      this.once(event, listener);
      if (!timeout || timeout === Infinity) return;
      timer = setTimeout(() => {
        this.off(event, listener);
        reject(new Error(`Timed out after ${timeout} ms waiting for "${String(event)}".`));
      }, timeout);
    });
  }

  emit<Name extends keyof Events>(event: Name, payload: Events[Name]): void {
    for (const registration of this.#registrations.get(event) ?? []) {
      if (registration.removed) continue;
      if (registration.once) this.#remove(event, (other) => other === registration);
      try {
        const { listener } = registration;
        const result = listener(payload);
        if (result instanceof Promise) result.catch((error: unknown) => report(event, error));
      } catch (error) {
        report(event, error);
      }
    }
  }

  removeAllListeners(event?: keyof Events): void {
    for (const name of event === undefined ? this.#registrations.keys() : [event]) this.#remove(name, () => true);
  }

  /** @internal */
  hears(event: keyof Events): boolean {
    return this.#registrations.has(event);
  }

  #add(event: keyof Events, listener: Registration["listener"], once: boolean): void {
    check.check(typeof event === "string" || typeof event === "symbol", "event", "an event's name");
    check.callback(listener, "listener");
    const known = this.#registrations.get(event) ?? [];
    if (known.some((other) => other.listener === listener && other.once === once)) return;
    this.#registrations.set(event, [...known, { listener, once, removed: false }]);
  }

  #remove(event: keyof Events, matches: (registration: Registration) => boolean): void {
    const kept = (this.#registrations.get(event) ?? []).filter((registration) => {
      registration.removed = matches(registration);
      return !registration.removed;
    });
    if (kept.length) this.#registrations.set(event, kept);
    else this.#registrations.delete(event);
  }
}

function report(event: PropertyKey, error: unknown): void {
  logger.error(`A listener of "${String(event)}" threw:`, error);
}
