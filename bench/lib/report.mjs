// Turns samples into medians, picks the best peer, and prints a Markdown table.
import { isPeer } from "../contestants.mjs";
import { CAP_SECONDS } from "./browser.mjs";

const HIGHER_IS_BETTER = new Set(["updatesPerSecond"]);
const MARKS = { wrong: " !", degraded: " ~" };

export function median(values) {
  const sorted = values.toSorted((a, b) => a - b);
  return (sorted[(sorted.length - 1) >> 1] + sorted[sorted.length >> 1]) / 2;
}

/** One contestant's result for one metric. A run that hit the cap counts as infinitely bad in the median. */
export function summarise(samples, key) {
  const worst = HIGHER_IS_BETTER.has(key) ? -Infinity : Infinity;
  const n = samples.length;
  if (samples[0].skipped) return { status: "skipped", value: null, n: 0, notes: [] };
  const notes = [
    ...new Set(
      samples.flatMap((s) => [s.error, s.cause, ...(s.problems ?? []), ...(s.warnings ?? [])]).filter(Boolean),
    ),
  ];
  if (samples.some((s) => s.error && s[key] === undefined)) return { status: "error", value: null, n, notes };
  const values = samples.map((s) => s[key] ?? worst);
  const value = median(values);
  if (!Number.isFinite(value)) return { status: "capped", value: null, n, notes };
  const degraded = samples.filter((s) => s.warnings?.length).length > n / 2;
  const status = samples.some((s) => s.problems?.length) ? "wrong" : degraded ? "degraded" : "ok";
  return { status, value, min: Math.min(...values), max: Math.max(...values), n, notes };
}

/** The best "ok" peer, or failing that the best "degraded" one. A wrong rendering never wins. */
export function bestPeer(results, key) {
  const sign = HIGHER_IS_BETTER.has(key) ? -1 : 1;
  const peers = Object.entries(results).filter(([id]) => isPeer(id));
  for (const status of ["ok", "degraded"]) {
    const [best] = peers.filter(([, r]) => r.status === status).sort(([, a], [, b]) => sign * (a.value - b.value));
    if (best) return { id: best[0], value: best[1].value, status };
  }
  return null;
}

export function metricRows(name, metrics, samples) {
  return Object.entries(metrics).map(([key, unit]) => {
    const results = Object.fromEntries(Object.entries(samples).map(([id, list]) => [id, summarise(list, key)]));
    const best = bestPeer(results, key);
    const sago = results.sago?.status === "ok" ? results.sago.value : null;
    const sagoRatio = sago !== null && best?.value > 0 ? sago / best.value : null;
    return [
      `${name}.${key}`,
      { unit, better: HIGHER_IS_BETTER.has(key) ? "higher" : "lower", results, best, sagoRatio },
    ];
  });
}

const number = (value) =>
  value >= 100 || Number.isInteger(value) ? Math.round(value).toLocaleString("en") : value.toFixed(1);

function cell(result) {
  if (!result) return "-";
  if (result.status === "capped") return `over ${CAP_SECONDS} s`;
  if (result.value === null) return result.status;
  return number(result.value) + (MARKS[result.status] ?? "");
}

export function table({ contestants, metrics }) {
  const ids = Object.keys(contestants);
  const withSago = ids.includes("sago");
  const rows = [["metric", ...ids, "best peer", ...(withSago ? ["sago / best"] : [])]];
  const notes = new Set();
  for (const [name, { results, best, sagoRatio }] of Object.entries(metrics)) {
    rows.push([
      name,
      ...ids.map((id) => cell(results[id])),
      best?.id ?? "-",
      ...(withSago ? [sagoRatio?.toFixed(2) ?? "-"] : []),
    ]);
    for (const [id, result] of Object.entries(results)) {
      if (result.status !== "ok" && result.notes.length)
        notes.add(`- ${id}, ${name.replace(/\.\w+$/, "")}: ${result.notes.join("; ")}`);
    }
  }
  const widths = rows[0].map((_, i) => Math.max(3, ...rows.map((row) => row[i].length)));
  rows.splice(
    1,
    0,
    widths.map((width, i) => (i ? ":" : "-").padStart(width, "-")),
  );
  const lines = rows.map(
    (row) => `| ${row.map((text, i) => (i ? text.padStart(widths[i]) : text.padEnd(widths[i]))).join(" | ")} |`,
  );
  if (notes.size)
    lines.push("", "`!` rendered wrongly, never best. `~` degraded, best only if no peer is sound.", "", ...notes);
  return lines.join("\n");
}
