// What the shop sells, and how each piece is drawn.
import { create, find } from "../page.js";

/** The outline of the body, then that of the handle. */
const SHAPES = {
  mug: ["M32 50h52v44q0 10-10 10H42q-10 0-10-10z", "M82 61h5q13 0 13 14t-13 14h-5"],
  bowl: ["M16 64h88q-2 28-28 36v4H44v-4q-26-8-28-36z", ""],
  vase: ["M48 16h24q-5 8-4 20c1 12 19 20 19 40q0 18-13 28H46Q33 94 33 76c0-20 18-28 19-40q1-12-4-20z", ""],
  jug: ["M30 28h46q-4 12-1 22 9 18 9 34 0 14-8 20H42q-8-6-8-20 0-16 9-34 2-12-13-22z", "M73 40q26-4 25 16-1 14-16 22"],
};

const COLOURS = { blue: "#41699c", green: "#6b8e6e", rust: "#b9603d", white: "#f8f5ee" };

export const KINDS = Object.keys(SHAPES);
export const GLAZES = Object.keys(COLOURS);

export interface Piece {
  name: string;
  kind: keyof typeof SHAPES;
  glaze: keyof typeof COLOURS;
  /** In euros. */
  price: number;
}

const piece = (glaze: Piece["glaze"], kind: Piece["kind"], price: number): Piece => ({
  name: `${glaze} ${kind}`,
  kind,
  glaze,
  price,
});

export const PIECES = [
  piece("green", "bowl", 28),
  piece("blue", "vase", 64),
  piece("rust", "mug", 22),
  piece("white", "jug", 42),
  piece("blue", "mug", 24),
  piece("rust", "jug", 48),
  piece("white", "bowl", 26),
  piece("green", "vase", 56),
  piece("rust", "vase", 72),
  piece("green", "mug", 19),
  piece("blue", "bowl", 34),
  piece("blue", "jug", 52),
];

export const euros = new Intl.NumberFormat("en", { style: "currency", currency: "EUR", maximumFractionDigits: 0 })
  .format;

export const capitalised = (text: string): string => text.replace(/^./, (first) => first.toUpperCase());

export function drawPot({ kind, glaze }: Piece): SVGElement {
  const pot = find<SVGElement>("svg", find<HTMLTemplateElement>("#pot").content).cloneNode(true) as SVGElement;
  const [body = "", handle = ""] = SHAPES[kind];
  for (const path of pot.querySelectorAll("path")) path.setAttribute("d", path.matches(".handle") ? handle : body);
  pot.style.color = COLOURS[glaze];
  return pot;
}

export function drawCard(piece: Piece, count = 1): HTMLElement {
  const name = count === 1 ? capitalised(piece.name) : `${count} × ${piece.name}`;
  const caption = create("figcaption", {}, create("b", {}, name), create("span", {}, euros(piece.price * count)));
  return create("figure", { className: "piece" }, drawPot(piece), caption);
}

export function addOptions(select: Element, values: readonly string[]): void {
  select.append(...values.map((value) => create("option", { value }, capitalised(value))));
}
