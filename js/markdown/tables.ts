// A browser lays a table out whole, so each new row would cost more than the last. While a long table grows, each of
// its bodies is therefore a table of its own, with the columns that the first rows had.

const SPLIT = "ago-split";
const BODIES_TO_SPLIT = 3;
/** A table with more bodies than this stays split, since joining it would block the page. */
const MOST_BODIES_TO_JOIN = 12;

const columns = new WeakMap<HTMLTableElement, string[]>();

export function fitTable(table: HTMLTableElement, isComplete: boolean): void {
  const { tBodies, tHead } = table;
  if (tBodies.length < BODIES_TO_SPLIT || !tHead) return;
  let widths = columns.get(table);
  if (isComplete && tBodies.length <= MOST_BODIES_TO_JOIN) {
    table.removeAttribute("class");
    for (const element of [table, ...table.querySelectorAll("[style]")]) element.removeAttribute("style");
    return;
  }
  if (!widths) {
    const total = isComplete ? 0 : table.offsetWidth;
    if (!total) return;
    widths = [...(tHead.rows[0]?.cells ?? [])].map((cell) => `${(100 * cell.offsetWidth) / total}%`);
    columns.set(table, widths);
    if (total > (table.parentElement?.clientWidth ?? 0)) table.style.width = `${total}px`;
    table.className = SPLIT;
  }
  for (const section of sectionsFromEnd(table)) {
    const cells = [...(section.querySelector("tr")?.cells ?? [])];
    if (cells.at(-1)?.style.width) break;
    for (const [index, cell] of cells.entries()) cell.style.width = widths[index] ?? "";
  }
}

function* sectionsFromEnd(parent: Element): Generator<Element> {
  for (let child = parent.lastElementChild; child; child = child.previousElementSibling) {
    if (child.matches(".ago-group")) yield* sectionsFromEnd(child);
    else yield child;
  }
}
