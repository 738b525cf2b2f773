// Reading and filling the inputs of a form that we did not write.

export type Pair = [name: string, value: string];
type Input = HTMLInputElement | HTMLTextAreaElement | HTMLSelectElement;

/** Files and passwords are left out. */
export function fieldsOf(form: HTMLFormElement): Pair[] {
  const secrets = [...form.querySelectorAll<Input>("[type=password]")].map((input) => input.name);
  return [...new FormData(form)].filter(
    (pair): pair is Pair => typeof pair[1] === "string" && !secrets.includes(pair[0]),
  );
}

/** Fills each blank input that has a value in `values`, also those that a script adds later. */
export function keepFilled(values: Record<string, string>): void {
  const byName = new Map(Object.entries(values).map(([name, value]) => [name.toLowerCase(), value]));
  const seen = new WeakSet<Input>();
  new MutationObserver(() => {
    for (const input of document.querySelectorAll<Input>("input,textarea,select")) {
      // HubSpot writes `0-1/email` or `TICKET.subject`.
      const name = input.name.replace(/^.*[/.]/, "").toLowerCase();
      const value = byName.get(name) ?? (input.type === "email" ? byName.get("email") : undefined);
      if (value && !seen.has(input) && fill(input, value)) seen.add(input);
    }
  }).observe(document, { childList: true, subtree: true });
}

function fill(input: Input, value: string): boolean {
  if (input.matches("[type=checkbox],[type=radio],[type=file],[type=password],[type=submit],[type=button]"))
    return true;
  if (input instanceof HTMLSelectElement) {
    const isMeant = (text: string) => text.toLowerCase() === value.toLowerCase();
    const option = [...input.options].find((option) => isMeant(option.value) || isMeant(option.text));
    if (!option) return false;
    option.selected = true;
  } else if (!input.value) {
    // React watches the element's own `value`, and would take a change made through it for its own.
    Reflect.set(Object.getPrototypeOf(input), "value", value, input);
  }
  for (const type of ["input", "change"]) input.dispatchEvent(new Event(type, { bubbles: true }));
  return true;
}
