// Arguments are checked here, since the wasm boundary would only garble a wrong type.
import { AgoError } from "./errors.js";

export function check(holds: boolean, name: string, expected: string): asserts holds {
  if (!holds) throw new AgoError(`\`${name}\` must be ${expected}.`, "invalid_argument");
}

export function string(value: string, name: string): string {
  check(typeof value === "string", name, "a string");
  return value;
}

/** Some servers give ids as numbers, and callers hand them back. */
export function id(value: string, name: string): string {
  return typeof value === "number" ? String(value) : string(value, name);
}

export function callback<T>(value: T, name: string): T {
  check(typeof value === "function", name, "a function");
  return value;
}

export function object<T>(value: T, name: string): T {
  check(typeof value === "object" && value !== null && !Array.isArray(value), name, "an object");
  return value;
}

export function array<T>(value: T, name: string): T {
  check(Array.isArray(value), name, "an array");
  return value;
}

export function limit(value: number | undefined, name: string): number | undefined {
  check(value == null || (typeof value === "number" && value >= 0), name, "a number, zero or more");
  return value ?? undefined;
}

export function files(value: readonly File[] | FileList | undefined): File[] {
  const list = Array.from(value ?? []);
  // By tag, not by class: a file from another frame has another `File`.
  const isFile = (file: unknown): boolean => /File|Blob/.test(Object.prototype.toString.call(file));
  check(list.length === (value ?? []).length && list.every(isFile), "files", "a list of File objects");
  return list;
}
