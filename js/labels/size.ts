// How large a file is, in words.

/** The platform knows each language's units and decimal mark. A kilobyte is 1,024 bytes. */
export function size(language: string | undefined, bytes: number): string {
  const power = bytes < 1024 ? 0 : bytes < 1024 ** 2 ? 1 : 2;
  const unit = ["byte", "kilobyte", "megabyte"][power];
  return (bytes / 1024 ** power).toLocaleString(language ?? "en", {
    style: "unit",
    unit,
    unitDisplay: power ? "short" : "long",
    maximumFractionDigits: 1,
  });
}
