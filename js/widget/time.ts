// When a message was written.

/** A formatter is slow to make and quick to use. */
const formats = new Map<string, Intl.DateTimeFormat>();

/** Says the day too unless it is today, and the year unless it is this one. */
export function stamp(time: HTMLTimeElement, at: Date, language: string | undefined): void {
  if (!(at.getTime() > 0)) return;
  const now = new Date();
  const day = at.toDateString() === now.toDateString() ? undefined : "numeric";
  const year = at.getFullYear() === now.getFullYear() ? undefined : "numeric";
  // The browser's region decides between "3:30 PM" and "15:30", if it has the labels' language.
  const tag = language ?? "en";
  // A Linux desktop may give "en-US@posix", which `Intl` refuses.
  const [browser = ""] = navigator.language.split("@");
  const locale = browser.startsWith(`${tag}-`) ? browser : tag;
  const key = `${locale} ${day} ${year}`;
  const format =
    formats.get(key) ??
    new Intl.DateTimeFormat(locale, { year, month: day && "short", day, hour: "numeric", minute: "2-digit" });
  formats.set(key, format);
  time.dateTime = at.toISOString();
  time.textContent = format.format(at);
}
