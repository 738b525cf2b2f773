const PREFIX = "[AGO SDK]";

let enabled = false;

type Print = (...values: unknown[]) => void;

const whenEnabled =
  (level: "log" | "warn" | "debug"): Print =>
  (...values) => {
    if (enabled) console[level](PREFIX, ...values);
  };

/** Shared by all clients. Silent until enabled, but for `error`. */
export const logger: { enable(): void; disable(): void } & Record<"log" | "warn" | "debug" | "error", Print> = {
  enable: () => {
    enabled = true;
  },
  disable: () => {
    enabled = false;
  },
  log: whenEnabled("log"),
  warn: whenEnabled("warn"),
  debug: whenEnabled("debug"),
  error: (...values) => console.error(PREFIX, ...values),
};

/** @internal For a mistake that the site's developer should hear of without `debug`. */
export function warnAlways(message: string): void {
  console.warn(PREFIX, message);
}

/** @internal Runs the page's code. If it throws, that is logged and the result is `undefined`. */
export function guarded<T>(what: string, action: () => T): T | undefined {
  try {
    return action();
  } catch (error) {
    logger.error(`${what} threw:`, error);
    return undefined;
  }
}
