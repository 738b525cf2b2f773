// How long ago something was, in words.
import type { Labels } from "./lookup.js";

export type AgeUnit = "minutes" | "hours" | "days" | "weeks" | "months";

const SHORT_ENGLISH: Partial<Record<AgeUnit, string>> = { minutes: "{n}min ago", hours: "{n}h ago", days: "{n}d ago" };

/** Unless the page has its own text, the platform gives it: it knows each language's plural forms. */
export function age(labels: Labels, unit: AgeUnit, count: number): string {
  const template = labels.override(`timeAgo.${unit}`);
  if (count === 0) {
    const now = new Intl.RelativeTimeFormat(labels.language ?? "en", { numeric: "auto" }).format(0, "second");
    // The page's template may be in a language that has no translation, so it comes before `now`.
    return labels.override("timeAgo.now") ?? template?.replace("{n}", "1") ?? now;
  }
  const text = template ?? (labels.language ? undefined : SHORT_ENGLISH[unit]);
  if (text !== undefined) return text.replace("{n}", `${count}`);
  return new Intl.RelativeTimeFormat(labels.language ?? "en").format(-count, unit);
}
