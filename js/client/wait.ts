const POLL_MS = 50;

export function sleep(ms: number): Promise<void> {
  return new Promise((resolve) => setTimeout(resolve, ms));
}

/** Polls `holds` until it does (true), or the time is up (false). */
export async function until(holds: () => boolean, timeoutMs: number): Promise<boolean> {
  for (let waited = 0; !holds(); waited += POLL_MS) {
    if (waited >= timeoutMs) return false;
    await sleep(Math.min(POLL_MS, timeoutMs - waited));
  }
  return true;
}

/** Rejects with `message` unless `promise` settles in time. */
export function within<T>(promise: Promise<T>, timeoutMs: number, message: string): Promise<T> {
  return new Promise((resolve, reject) => {
    const timer = setTimeout(() => reject(new Error(message)), Math.min(timeoutMs, 2 ** 31 - 1));
    promise.then(resolve, reject).finally(() => clearTimeout(timer));
  });
}
