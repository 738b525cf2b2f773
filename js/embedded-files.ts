// The binary files that `sago-chat` embeds as strings. js/module.ts says why.
//
// The encoding is printable ASCII, with one character for a byte's remainder and an optional prefix for its quotient.
// Unlike base64 it keeps bytes aligned, so it compresses almost as well as the binary.

const RADIX = 90;
/** The prefixes of the quotients 0, 1 and 2. Their codes are below `FIRST_DIGIT`. */
const PREFIXES = ["", " ", "!"];
const FIRST_DIGIT = 35;

export interface EmbeddedFiles<Content> {
  wasm: Content;
  entities: Content;
  /** The client's lazy parts by name, each after those that it depends on. */
  parts: Record<string, Content>;
}

export function convertFiles<From, To>(files: EmbeddedFiles<From>, convert: (content: From) => To): EmbeddedFiles<To> {
  const parts = Object.entries(files.parts).map(([name, content]) => [name, convert(content)]);
  return { wasm: convert(files.wasm), entities: convert(files.entities), parts: Object.fromEntries(parts) };
}

export function encodeBytes(bytes: Uint8Array): string {
  const encodeByte = (byte: number) =>
    PREFIXES[Math.floor(byte / RADIX)] + String.fromCharCode(FIRST_DIGIT + (byte % RADIX));
  return Array.from(bytes, encodeByte).join("");
}

export function decodeBytes(text: string): Uint8Array<ArrayBuffer> {
  const bytes = new Uint8Array(text.length);
  let length = 0;
  for (let index = 0; index < text.length; index++) {
    const quotient = text.charCodeAt(index) < FIRST_DIGIT ? PREFIXES.indexOf(text.charAt(index++)) : 0;
    bytes[length++] = quotient * RADIX + text.charCodeAt(index) - FIRST_DIGIT;
  }
  return bytes.slice(0, length);
}
