// Every state of a tool call and of a message's controls. Each scene leaves its state on the screen.
import { gate, ticketCall } from "../support/mock.mjs";
import { ASK, BOOKING, embedCall, offer, PLAIN_FORM, pauseOn, refusal, TICKET_FORM, withForm } from "./support.mjs";

/** Elements that stick out of the thread, and fields that would make iOS zoom. */
export const misfits = (page) =>
  page.locator(".ago-chat-widget__stage").evaluate((list) => {
    const edge = list.getBoundingClientRect();
    const isMisfit = (node) => {
      const { left, right, width } = node.getBoundingClientRect();
      const isSmall = node.matches(".sg-control") && Number.parseFloat(getComputedStyle(node).fontSize) < 16;
      return width > 0 && (left < edge.left || right > edge.right || isSmall);
    };
    return [...list.querySelectorAll("*")].filter(isMisfit).map((node) => node.className);
  });

const steps = (turn) =>
  turn
    .call({ id: "a", type: "status_message", status: "done", tool_display_name: "Searched orders", message: "3 found" })
    .call({ id: "b", type: "mcp_ui_resource", status: "error", tool_name: "show_map" })
    .call({ id: "c", type: "reasoning", status: "done", message: "They want the latest order.\nI will look it up." })
    .call({ id: "d", type: "progress_indicator", display_mode: "display", message: "Asking the carrier" });

export const SCENES = {
  async steps({ page, server, say }) {
    server.reply = (turn) => steps(turn).write("Your parcel left our warehouse");
    await say("Where is my parcel?");
    await page.getByText("Steps").click();
    await page.getByText("Reasoning").click();
  },

  async confirmation(chat) {
    await pauseOn(chat, ASK, "That order can still be cancelled.");
    chat.server.override(/confirm/, refusal(503, "The shop is busy."));
    await chat.button("Confirm").click();
    await chat.page.getByRole("alert").waitFor();
  },

  async outcomes(chat) {
    const calls = [
      { ...ASK, id: "a", status: "completed" },
      { ...ASK, id: "b", status: "rejected", message: "Send a receipt by post?" },
      { ...BOOKING, status: "canceled" },
      ticketCall({ id: "old" }),
    ];
    const denied = ticketCall({ allowed_to_create_ticket: false, ask_to_talk_to_human: true });
    await offer(chat, ...calls, denied);
    await chat.page.locator(".ago-ticket-form__denied").waitFor();
  },

  async approval(chat) {
    await chat.page.evaluate(() =>
      widget.client.registerFunction({ name: "emptyCart", description: "", requiresApproval: true, handler() {} }),
    );
    const call = { id: "k", type: "client_function", status: "waiting_input", function_name: "emptyCart" };
    await pauseOn(chat, { ...call, arguments: { cartId: "C-2291", keep: ["gift card"] } }, "I can do that for you.");
    await chat.button("Approve").waitFor();
  },

  async schemaForm(chat) {
    await pauseOn(chat, BOOKING);
    await chat.page.getByLabel("Guests").fill("40");
    await chat.button("Submit").click();
    await chat.page.getByRole("alert").waitFor();
  },

  async ticket(chat) {
    withForm(chat.server, TICKET_FORM, { file_attachments_enabled: true });
    const ticket = { subject: "Charged twice", body: "Order 4411 was charged twice.", tag: "billing" };
    await offer(chat, ticketCall({ ticket, message: "Our team answers within a day." }));
    await chat.page.locator(".ago-ticket-form [type=file]").setInputFiles({
      name: "statement.pdf",
      mimeType: "application/pdf",
      buffer: Buffer.from("%PDF"),
    });
  },

  async ticketFaults(chat) {
    await offer(chat, ticketCall());
    await chat.button("Submit").click();
    await chat.page.getByRole("alert").waitFor();
  },

  async ticketSending(chat) {
    await offer(chat, ticketCall({ ticket: { subject: "Late", body: "It is late." } }));
    await chat.page.getByLabel("Your Email").fill("ada@example.com");
    chat.server.override(/tickets/, gate);
    await chat.button("Submit").click();
    await chat.page.getByRole("progressbar").waitFor();
  },

  async ticketFiled(chat) {
    await offer(
      chat,
      ticketCall({ data: { success: true, ticket: { ticket_id: 8, ticket_url: "https://desk.test/8" } } }),
    );
    await chat.page.locator(".ago-ticket-form__success").waitFor();
  },

  async ticketPutOff(chat) {
    await offer(chat, ticketCall());
    await chat.button("Not now").click();
  },

  async embed(chat) {
    await offer(chat, embedCall(PLAIN_FORM, { embed_description: "Write to our sales team." }));
    await chat.page.frameLocator("iframe").getByLabel("Subject").waitFor();
    await chat.page.getByRole("progressbar").waitFor({ state: "detached" });
  },

  async feedback({ server, say, button, page }) {
    server.reply = (turn) => turn.end("Returns are free for **thirty days**.");
    await say("Can I return it?");
    await button("Not helpful").click();
    await button("Incomplete").click();
    await button("Send").first().click();
    await page.locator(".ago-feedback__thanks").waitFor();
    server.reply = (turn) => turn.end("We ship on weekdays.", { follow_up_replies: ["Track it", "Talk to a person"] });
    await say("When do you ship?");
    await button("Not helpful").nth(1).click();
    await button("Inaccurate").click();
  },

  async viewer({ page, server }) {
    const chart = await page.screenshot({ clip: { x: 0, y: 0, width: 380, height: 280 } });
    server.override(/chart/, { body: chart, type: "image/png" }, Infinity);
    const file = { name: "chart.png", content_type: "image/png", is_safe_image: true, file_url: `${server.url}/chart` };
    const { id } = server.addThread([{ content: "Look", attachments: [file] }, "I see."]);
    await page.evaluate((id) => widget.openConversation(id), id);
    await page.getByRole("link", { name: "chart.png" }).click();
    await page.locator("dialog[open]").waitFor();
  },
};
