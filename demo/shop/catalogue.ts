// The catalogue page. The agent sets the same controls as the visitor does.
import type { AgoClient, PageStateControl } from "../../js/module.js";
import { create, find } from "../page.js";
import { addOptions, drawCard, euros, GLAZES, KINDS, PIECES, type Piece } from "./pieces.js";

const TOP_PRICE = 80;
const ORDERS: Record<string, (a: Piece, b: Piece) => number> = {
  featured: () => 0,
  cheapest: (a, b) => a.price - b.price,
  "most expensive": (a, b) => b.price - a.price,
};

const form = find<HTMLFormElement>("#filters");
const field = (name: string) => find<HTMLInputElement>(`[name=${name}]`, form);

function shown(): Piece[] {
  const fits = (piece: Piece) =>
    (["kind", "glaze"] as const).every((name) => ["", piece[name]].includes(field(name).value)) &&
    piece.price >= field("minPrice").valueAsNumber &&
    piece.price <= field("maxPrice").valueAsNumber;
  return PIECES.filter(fits).sort(ORDERS[field("sort").value]);
}

function draw(): void {
  const pieces = shown();
  find("#pieces").replaceChildren(...pieces.map((piece) => create("li", {}, drawCard(piece))));
  find("#count").textContent = `${pieces.length} of ${PIECES.length} pieces`;
  find("#min-price").textContent = euros(field("minPrice").valueAsNumber);
  find("#max-price").textContent = euros(field("maxPrice").valueAsNumber);
}

/** Redraws after the control `name` has changed. A price limit that crosses the other one resets it. */
function applyFilter(name: string): void {
  if (field("minPrice").valueAsNumber > field("maxPrice").valueAsNumber) {
    if (name === "minPrice") field("maxPrice").valueAsNumber = TOP_PRICE;
    else field("minPrice").valueAsNumber = 0;
  }
  draw();
}

function control(name: string, description: string, schema: PageStateControl["schema"]): PageStateControl {
  return {
    name,
    description,
    schema,
    clearable: schema.default === "",
    get: () => (schema.type === "number" ? field(name).valueAsNumber : field(name).value),
    set(value) {
      field(name).value = `${value}`;
      applyFilter(name);
    },
  };
}

const CONTROLS = [
  control("kind", "The kind of piece.", { type: "string", enum: KINDS, default: "" }),
  control("glaze", "The colour of the glaze.", { type: "string", enum: GLAZES, default: "" }),
  control("minPrice", "The lowest price, in euros.", { type: "number", default: 0 }),
  control("maxPrice", "The highest price, in euros.", { type: "number", default: TOP_PRICE }),
  control("sort", "What comes first.", { type: "string", enum: Object.keys(ORDERS), default: "featured" }),
];

/** Gives the function that takes the offer back. */
export function offerFilters(client: AgoClient): () => void {
  client.registerPageStateFunction(CONTROLS, { data: { description: "The pieces on screen.", get: shown } });
  return () => client.unregisterPageStateFunction();
}

addOptions(field("kind"), KINDS);
addOptions(field("glaze"), GLAZES);
addOptions(field("sort"), Object.keys(ORDERS));
Object.assign(field("minPrice"), { max: TOP_PRICE, value: 0 });
Object.assign(field("maxPrice"), { max: TOP_PRICE, value: TOP_PRICE });
form.oninput = ({ target }) => applyFilter((target as HTMLInputElement).name);
draw();
