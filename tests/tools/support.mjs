import { ticketCall } from "../support/mock.mjs";

export const ASK = {
  id: "ask-1",
  type: "confirmation_input",
  status: "waiting_input",
  tool_name: "cancel_order",
  message: "Cancel order 4411?",
  arguments: { order_id: 4411, refund: "To the card ending in 42" },
};

export const BOOKING = {
  id: "form-1",
  type: "form",
  status: "waiting_input",
  tool_name: "book_table",
  message: "Book a table",
  form_schema: {
    type: "object",
    required: ["name", "guests"],
    properties: {
      name: { type: "string", description: "The name to hold it under." },
      guests: { type: "integer", minimum: 1, maximum: 12 },
      seating: { enum: ["Inside", "Terrace"], default: "Terrace" },
      diet: { type: "array", items: { enum: ["Vegan", "No gluten"] } },
      birthdays: { type: "array", items: { type: "string" } },
      highChair: { type: "boolean" },
    },
  },
};

export const TICKET_FORM = {
  id: "help",
  fields: [
    {
      id: "f1",
      external_id: "area",
      title: "Area",
      type: "tagger",
      required: true,
      position: 1,
      options: [
        { id: "o1", name: "Billing", value: "billing", message: "Slow today", message_type: "warning" },
        { id: "o2", name: "Other", value: "other" },
      ],
    },
    { id: "f2", title: "Invoice no.", position: 2, conditional_field_id: "area", conditional_field_value: "billing" },
    { id: "f3", title: "I agree to the terms", type: "checkbox", required: true, position: 3 },
    { id: "source", hidden: true, position: 4, options: [{ id: "o3", value: "chat", default: true }] },
  ],
};

export const PLAIN_FORM = `<form method="post" action="/api/third-party" enctype="multipart/form-data">
<label>Email <input name="email" type="email"></label><label>Subject <input name="0-5/subject"></label>
<input type="hidden" name="hs_context" value="x"><button>Send it</button></form>`;

export const embedCall = (html, fields) => ticketCall({ mode: "embed", embed_html: html, ...fields });

export const refusal = (status, message, more) => ({ status, body: { error: { code: "refused", message, ...more } } });

export function withForm(server, form, permission = {}) {
  server.config = { permissions: [{ ticket_form: form, ...permission }] };
}

/** Sends a message, and gives its turn to write. */
export async function ask({ server, say }, text = "Please help") {
  const turn = server.nextTurn();
  await say(text);
  return turn;
}

/** A finished answer with these calls. */
export async function offer(chat, ...calls) {
  const turn = await ask(chat);
  for (const call of calls) turn.call(call);
  turn.end();
}

/** An answer that waits for `call`, and then says "Done." */
export async function pauseOn(chat, call, text = "") {
  const turn = await ask(chat);
  chat.server.reply = (turn) => turn.end(" Done.");
  turn.write(text).call(call).pause(call.id);
}

/** What the callbacks of `window.hear(name)` were given, as `[name, argument]`. */
export const heard = (page) => page.evaluate(() => window.HEARD);

/** For `init`. */
export function listen() {
  window.HEARD = [];
  window.hear = (name) => (given) => void HEARD.push([name, given instanceof Error ? given.message : given]);
}

export const formData = (server) => server.sent(/submit/).map(({ body }) => body.formData);
