// Builds test images, and reads the size of those that the server sends on.
import { crc32, deflateSync } from "node:zlib";

export const LOCATION = "48.8584N 2.2945E";

function encodeUint32(value) {
  const bytes = Buffer.alloc(4);
  bytes.writeUInt32BE(value);
  return bytes;
}

/** Exif data with `orientation`, and a GPS directory whose GPSAreaInformation is `LOCATION`. */
function createExif(orientation) {
  const encodeEntry = (tag, type, count, value) =>
    [(tag << 16) + type, count, value].map((field) => encodeUint32(field >>> 0));
  const gpsOffset = 38;
  return Buffer.concat([
    Buffer.from("4d4d002a000000080002", "hex"),
    ...encodeEntry(0x0112, 3, 1, orientation << 16),
    ...encodeEntry(0x8825, 4, 1, gpsOffset),
    Buffer.from("000000000001", "hex"),
    ...encodeEntry(0x001c, 7, LOCATION.length, gpsOffset + 18),
    encodeUint32(0),
    Buffer.from(LOCATION),
  ]);
}

function encodePngChunk(type, data) {
  const body = Buffer.concat([Buffer.from(type), Buffer.from(data)]);
  return Buffer.concat([encodeUint32(body.length - 4), body, encodeUint32(crc32(body))]);
}

/** An uncompressed black RGB image. With `orientation`, it has `LOCATION` in Exif and in a text chunk. */
export function createPng(width, height, orientation) {
  const metadata = orientation
    ? [encodePngChunk("eXIf", createExif(orientation)), encodePngChunk("tEXt", `Comment\0${LOCATION}`)]
    : [];
  return Buffer.concat([
    Buffer.from("89504e470d0a1a0a", "hex"),
    encodePngChunk("IHDR", Buffer.concat([encodeUint32(width), encodeUint32(height), Buffer.of(8, 2, 0, 0, 0)])),
    ...metadata,
    encodePngChunk("IDAT", deflateSync(Buffer.alloc((width * 3 + 1) * height), { level: 0 })),
    encodePngChunk("IEND", ""),
  ]);
}

/** A grey 16 × 8 JPEG with `LOCATION` in Exif, in XMP, in a comment and after its end. */
export function createPhoto(orientation) {
  const encodeSegment = (marker, ...parts) => {
    const data = Buffer.concat(parts.map((part) => Buffer.from(part)));
    return Buffer.concat([Buffer.of(0xff, marker), encodeUint32(data.length + 2).subarray(2), data]);
  };
  // Each Huffman table has one code, a zero bit, for the value 0.
  const huffmanTable = [1, ...Array(16).fill(0)];
  return Buffer.concat([
    Buffer.of(0xff, 0xd8),
    encodeSegment(0xe1, "Exif\0\0", createExif(orientation)),
    encodeSegment(0xe1, `http://ns.adobe.com/xap/1.0/\0<exif:GPSLatitude>${LOCATION}</exif:GPSLatitude>`),
    encodeSegment(0xfe, LOCATION),
    encodeSegment(0xdb, [0], Array(64).fill(1)),
    encodeSegment(0xc0, [8, 0, 8, 0, 16, 1, 1, 0x11, 0]),
    encodeSegment(0xc4, [0x00], huffmanTable, [0x10], huffmanTable),
    encodeSegment(0xda, [1, 1, 0, 0, 63, 0]),
    Buffer.of(0x0f, 0xff, 0xd9),
    Buffer.from(LOCATION),
  ]);
}

/** `[width, height]` of a PNG or a baseline JPEG. */
export function readImageSize(bytes) {
  if (bytes[0] === 0x89) return [bytes.readUInt32BE(16), bytes.readUInt32BE(20)];
  let offset = 2;
  while (bytes[offset + 1] !== 0xc0) offset += 2 + bytes.readUInt16BE(offset + 2);
  return [bytes.readUInt16BE(offset + 7), bytes.readUInt16BE(offset + 5)];
}
