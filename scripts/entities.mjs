// Moves the 2,125 names of HTML's character references out of the wasm, into a file that loads on first use.
// They are 17 kB of compressed constants in pulldown-cmark, which has no switch for them, and few answers use one.
import fs from "node:fs";
import path from "node:path";

/** These stay, in the table's order. */
export const COMMON_ENTITIES = ["amp", "apos", "copy", "gt", "lt", "mdash", "nbsp", "ndash", "quot"];

const COUNT = 2125;
/** A row is the address and length of a name, then those of its text. The rows are sorted by name. */
const ROW = 16;
const DATA_SECTION = 11;
const [FIRST_LOAD, LAST_STORE, I32_CONST] = [0x28, 0x3e, 0x41];
/** How far around an address that other code holds the bytes stay, since a compiler may fold an offset into it. */
const MARGIN = 8;

/**
 * @param {string} outdir
 * @param {string} name the wasm that holds the table
 * @param {string} target receives runs of memory, each after its address and length as four bytes
 */
export function extractEntities(outdir, name, target) {
  const wasm = fs.readFileSync(path.join(outdir, name));
  const segments = dataSegments(wasm);
  const memory = Buffer.alloc(Math.max(...segments.map(({ address, bytes }) => address + bytes.length)) + ROW);
  for (const { address, bytes } of segments) bytes.copy(memory, address);

  /** @type {(at: number) => Buffer} */
  const slice = (at) => memory.subarray(memory.readUInt32LE(at)).subarray(0, memory.readUInt32LE(at + 4));
  const last = (COUNT - 1) * ROW;
  let table = 0;
  while (!(memory.readUInt32LE(table + 4) === 5 && `${slice(table)} ${slice(table + last)}` === "AElig zwnj")) {
    table += 4;
    if (table + last + ROW > memory.length) throw new Error(`pulldown-cmark's entity table is not in ${name}`);
  }
  const rows = Array.from({ length: COUNT }, (_, index) => table + index * ROW);
  const strings = rows.flatMap((row) => [slice(row), slice(row + 8)]);
  const original = Buffer.from(memory);

  // Each other row repeats a common one, which keeps the table sorted and compresses to nothing.
  const common = rows.filter((row) => COMMON_ENTITIES.includes(`${slice(row)}`));
  for (const row of rows) {
    const source = common.findLast((kept) => kept <= row) ?? common[0] ?? row;
    original.copy(memory, row, source, source + ROW);
  }
  const write = () => {
    for (const { address, bytes } of segments) memory.copy(bytes, 0, address, address + bytes.length);
  };
  write();

  // Equal strings share their bytes, so one is blanked only if it lies among others of the table, and nothing else
  // points near it.
  const isOwn = new Uint8Array(memory.length).fill(1, table, table + COUNT * ROW);
  for (const { byteOffset, length } of strings) isOwn.fill(1, byteOffset, byteOffset + length);
  const isTaken = original.map((byte, address) => Number(byte !== 0 && !isOwn[address]));
  for (const file of fs.readdirSync(outdir).filter((file) => file.endsWith(".wasm") && !/sanitize/.test(file))) {
    markAddresses(file === name ? wasm : fs.readFileSync(path.join(outdir, file)), isTaken);
  }
  for (const string of strings) string.fill(0);
  for (const string of strings) {
    const { byteOffset, length } = string;
    if (isTaken.subarray(byteOffset - MARGIN, byteOffset + length + MARGIN).includes(1))
      original.copy(string, 0, byteOffset);
  }
  write();

  // Only the table's own bytes are put back: what lies between them may belong to a lazy part.
  const runs = [];
  for (let start = isOwn.indexOf(1); start >= 0;) {
    const end = isOwn.indexOf(0, start);
    runs.push(Buffer.from(Uint32Array.of(start, end - start).buffer), original.subarray(start, end));
    start = isOwn.indexOf(1, end);
  }
  fs.writeFileSync(path.join(outdir, name), wasm);
  fs.writeFileSync(path.join(outdir, target), Buffer.concat(runs));
}

/**
 * Marks every number that could be an address: a constant or an offset in code, or any four bytes of data.
 * @param {Buffer} wasm
 * @param {Uint8Array} marks
 */
function markAddresses(wasm, marks) {
  const data = dataSectionAt(wasm);
  for (let at = 2; at + 4 <= wasm.length; at++) {
    const [opcode = 0, before = 0] = [wasm[at - 2], wasm[at - 1]];
    const isOperand = before === I32_CONST || (opcode >= FIRST_LOAD && opcode <= LAST_STORE && before <= 3);
    const address = at >= data ? wasm.readUInt32LE(at) : isOperand ? readLeb(wasm, at)[0] : 0;
    if (address < marks.length) marks[address] = 1;
  }
}

/** @param {Buffer} wasm */
function dataSectionAt(wasm) {
  let at = 8;
  while (at < wasm.length && wasm[at] !== DATA_SECTION) {
    const [size, content] = readLeb(wasm, at + 1);
    at = content + size;
  }
  return at;
}

/**
 * @param {Buffer} bytes
 * @param {number} at
 * @returns {[value: number, next: number]}
 */
function readLeb(bytes, at) {
  let value = 0;
  for (let length = 0; length < 5; length++) {
    const byte = bytes[at + length] ?? 0;
    value += (byte & 0x7f) * 128 ** length;
    if (byte < 0x80) return [value, at + length + 1];
  }
  return [Infinity, at + 5];
}

/** @param {Buffer} wasm */
function dataSegments(wasm) {
  let at = dataSectionAt(wasm) + 1;
  const number = () => {
    const [value, next] = readLeb(wasm, at);
    at = next;
    return value;
  };

  number();
  return Array.from({ length: number() }, () => {
    // A segment begins with its kind, then `i32.const ADDRESS end`.
    if (number() !== 0 || number() !== I32_CONST) throw new Error("A data segment has no constant address");
    const [address, , length] = [number(), number(), number()];
    at += length;
    return { address, bytes: wasm.subarray(at - length, at) };
  });
}
