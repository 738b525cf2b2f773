// A browser shapes a grapheme cluster in quadratic time. The browser's own Unicode tables bound its length here,
// since Rust's would add 2 kB to the wasm.

/** 30 is the limit of Unicode's Stream-Safe Text Format, far above what any script needs. */
const LONG_CLUSTER = /([\p{M}\p{Cf}]{30})([\p{M}\p{Cf}])/gu;
/** The UTF-16 length that 30 marks can have. */
const CONTEXT_LENGTH = 60;

/**
 * Replaces every 31st consecutive combining mark with a dotted circle, in the text `added` at the end of `node`.
 * The node keeps its length, on which later edits rely.
 */
export function splitLongClusters(node: Text, added: string): void {
  const start = Math.max(0, node.length - added.length - CONTEXT_LENGTH);
  const tail = node.substringData(start, node.length);
  const split = tail.replace(LONG_CLUSTER, (_, marks, excess) => marks + "\u25cc".repeat(excess.length));
  if (split !== tail) node.replaceData(start, tail.length, split);
}
