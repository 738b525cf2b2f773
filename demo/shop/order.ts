// The order page. A form collector holds the values, and both the visitor and the agent fill it in.
import type { FormCollector, FormCollectorSchema } from "../../js/module.js";
import { create, find } from "../page.js";
import { addOptions, drawCard, PIECES } from "./pieces.js";

interface Order {
  piece: string;
  quantity: number;
  delivery: string;
  city: string;
  email: string;
}

const NAMES = PIECES.map(({ name }) => name);
const DELIVERIES = ["post", "pickup"];
const SCHEMA: FormCollectorSchema = {
  properties: {
    piece: { type: "string", enum: NAMES },
    quantity: { type: "integer", minimum: 1, maximum: 12 },
    delivery: { type: "string", enum: DELIVERIES },
    city: { type: "string", requiredWhen: { property: "delivery", value: "post" } },
    email: { type: "string", format: "email" },
  },
  required: ["piece", "quantity", "delivery", "email"],
};

const form = find<HTMLFormElement>("#order-form");
const field = (name: string) => find<HTMLInputElement>(`[name=${name}]`, form);

function draw(order: FormCollector<Order>): void {
  const { values, submitted } = order.store.get();
  for (const name of Object.keys(SCHEMA.properties)) {
    const value = `${values[name as keyof Order] ?? ""}`;
    // Writing to the field that is being typed in would move its caret.
    if (field(name).value !== value) field(name).value = value;
    field(name).disabled = submitted;
  }
  field("city").required = values.delivery === "post";
  const piece = PIECES.find(({ name }) => name === values.piece);
  const count = field("quantity").validity.valid ? values.quantity : undefined;
  find("#summary").replaceChildren(piece ? drawCard(piece, count) : create("p", {}, "No piece chosen yet"));
  find("#receipt").textContent = submitted ? "Order placed. This is a demo, so nothing will arrive." : "";
  find("button", form).textContent = submitted ? "Start another" : "Place order";
}

/** The agent's values must pass the same checks as the visitor's. */
function place(): string {
  const invalid = form.querySelector<HTMLInputElement>(":invalid");
  if (invalid) throw new Error(`${invalid.name}: ${invalid.validationMessage}`);
  return "The order is placed.";
}

export async function createOrder(): Promise<FormCollector<Order>> {
  const { createFormCollector } = await Sago.load();
  const order = createFormCollector<Order>({
    name: "order",
    description: "Orders one kind of piece from the shop.",
    schema: SCHEMA,
    initialValues: { quantity: 1 },
    autoSubmit: false,
    submit: { via: "client", handler: place },
  });
  form.oninput = ({ target }) => {
    const { name, value } = target as HTMLInputElement;
    order.setValues({ [name]: value });
  };
  form.onsubmit = (event) => {
    event.preventDefault();
    if (order.store.get().submitted) order.reset();
    else order.submit();
  };
  let previous = order.store.get();
  order.store.subscribe(() => {
    const [before, now] = [previous, order.store.get()];
    previous = now;
    // A placed order cannot be changed, so a change begins the next one.
    if (before.submitted && now.submitted && before.values !== now.values)
      order.store.set({ ...now, submitted: false });
    draw(order);
  });
  draw(order);
  return order;
}

addOptions(field("piece"), NAMES);
addOptions(field("delivery"), DELIVERIES);
