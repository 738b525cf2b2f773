// An older script on the page may define its own `Window`, `Request` or `Text`, which hides the browser's class.

/** `value instanceof className` for a web platform class, without reading the global of that name. */
export function isInstanceOf<Instance>(value: unknown, className: string): value is Instance {
  for (let object = value; object != null; object = Object.getPrototypeOf(object)) {
    if ((object as Record<symbol, unknown>)[Symbol.toStringTag] === className) return true;
  }
  return false;
}

/** Returns the arguments for `fetch`: one `Request`, unless the page has replaced that class. */
export function createFetchArguments(url: string, init: RequestInit): Parameters<typeof fetch> {
  return isInstanceOf(Request?.prototype, "Request") ? [new Request(url, init)] : [url, init];
}
