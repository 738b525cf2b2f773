import { formatFileSize } from "../attachments.js";
import { AgoError } from "../errors.js";

/** A multiple of three, so that the pieces of base64 join without padding. */
const PIECE_BYTES = 3 * 8192;

/** @internal Reads files for the history, which has `room` bytes left for them. */
export async function readFiles(room: number, files: File[]): Promise<object[]> {
  for (const file of files) {
    if (file.size > room) {
      const message = `"${file.name}" is too large: this conversation has room for ${formatFileSize(room)} more.`;
      throw new AgoError(message, "file_too_large");
    }
    room -= file.size;
  }
  return Promise.all(files.map(readFile));
}

async function readFile(file: File): Promise<object> {
  const bytes = new Uint8Array(await file.arrayBuffer());
  let base64 = "";
  for (let start = 0; start < bytes.length; start += PIECE_BYTES) {
    base64 += btoa(String.fromCharCode.apply(null, bytes.subarray(start, start + PIECE_BYTES) as unknown as number[]));
  }
  const name = file.name || "file";
  return { id: name, name, content_type: file.type || "application/octet-stream", file_size: file.size, base64 };
}
