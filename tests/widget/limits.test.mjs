// Each limit of docs/security.md, at its value and just past it.
import assert from "node:assert/strict";
import { test } from "node:test";
import { chatOf, eventually, installClock, mount, openPage } from "../support/browser.mjs";
import { gate, ticketCall } from "../support/mock.mjs";
import { embedCall, formData, offer, withForm } from "../tools/support.mjs";

const MIB = 2 ** 20;
const MEMORY_CAP = 128 * MIB;
const HOUR = 3_600_000;

/** A test of a page whose wasm must stay under the cap. Memory that a wasm has taken never shrinks. */
function limit(name, story) {
  const init = () => {
    const { instantiateStreaming } = WebAssembly;
    WebAssembly.instantiateStreaming = async (...given) => {
      const made = await instantiateStreaming(...given);
      window.memory ??= made.instance.exports.memory;
      return made;
    };
  };
  test(name, async (t) => {
    const opened = await openPage(t, { init });
    await story({ ...opened, ...chatOf(opened.page) });
    await eventually(() => opened.page.evaluate((cap) => memory.buffer.byteLength <= cap, MEMORY_CAP));
  });
}

/** From now on the page's time passes only by `page.clock.runFor`. */
async function stopClock(page) {
  await installClock(page);
  await page.clock.pauseAt(Date.now() + HOUR);
}

const anew = (page) => page.evaluate(() => widget.newConversation());
const file = (name, size) => ({ name, mimeType: "application/pdf", buffer: Buffer.alloc(size) });

for (const [what, within, route] of [
  ["message", ".ago-chat-input", /messages$/],
  ["ticket", ".ago-ticket-form", /tickets/],
]) {
  limit(`a ${what} takes 5 files, each of 10 MiB`, async (chat) => {
    const { page, server } = chat;
    await mount(page, { allowFiles: true, toolCallForm: { userEmail: "ada@example.com" } });
    if (what === "ticket") await offer(chat, ticketCall({ ticket: { subject: "Late", body: "Very." } }));
    const [picker, alert] = [page.locator(`${within} [type=file]`), () => page.getByRole("alert").textContent()];
    // Made in the page, since files of this size are slow to hand over.
    const pick = (...files) =>
      picker.evaluate((input, files) => {
        const data = new DataTransfer();
        for (const [name, size] of files) data.items.add(new File([new Uint8Array(size)], name));
        Object.assign(input, { files: data.files }).dispatchEvent(new Event("change"));
      }, files);
    await pick(["at", 10 * MIB], ["past", 10 * MIB + 1]);
    await eventually(alert, "past is larger than 10 MB.");
    await picker.setInputFiles(["2", "3", "4", "5", "6"].map((name) => file(name, 1)));
    await eventually(alert, "You can attach up to 5 files.");
    await chat.button(what === "ticket" ? "Submit" : "Send").click();
    await eventually(() => server.sent(route)[0]?.body.files.map(({ size }) => size), [10 * MIB, 1, 1, 1, 1]);
  });
}

limit("a ticket's field takes 65,535 characters, and the body counts them from 60,000", async (chat) => {
  const { page, server, button } = chat;
  await mount(page, { toolCallForm: { userEmail: "ada@example.com" } });
  withForm(server, { id: "f", show_priority: false, show_typology: false });
  await offer(chat, ticketCall({ ticket: { subject: "Late" } }));
  const notes = () => page.locator(".sg-field-notes").last().textContent();
  const write = (count) => page.getByLabel("Detailed context").fill(`😀${"a".repeat(count - 1)}`);
  await write(60_001);
  await eventually(notes, "Maximum characters: 60001 / 65535");
  await write(60_000);
  await eventually(notes, "");
  await write(65_536);
  await button("Submit").click();
  await eventually(notes, "This text is too longMaximum characters: 65536 / 65535");
  await write(65_535);
  await button("Submit").click();
  await eventually(() => server.sent(/tickets/).map(({ body }) => [...body.body].length), [65_535]);
});

limit("a form has 1,000 fields and 2 MiB of schema", async (chat) => {
  const { page } = chat;
  await mount(page);
  const many = (count) => Object.fromEntries(Array.from({ length: count }, (_, index) => [`f${index}`, {}]));
  // A field's key, title and schema count, and the schema of its items, which is `{}` here.
  const large = (bytes) => ({ a: { x: "x".repeat(bytes - 'aA{"x":""}{}'.length) } });
  for (const [properties, fields] of [
    [many(1000), 1000],
    [many(1001), 0],
    [large(2 * MIB), 1],
    [large(2 * MIB + 1), 0],
  ]) {
    await anew(page);
    await offer(chat, { id: "f", type: "form", status: "waiting_input", form_schema: { properties } });
    await page.getByText(fields ? "Submit" : "too large to show").waitFor();
    assert.equal(await page.locator(".sg-control").count(), fields);
  }
});

limit("a comment on an answer takes 5,000 characters", async ({ page, server, say, button }) => {
  await mount(page, { feedback: true });
  await say("Hi");
  await button("Not helpful").click();
  const comment = page.locator(".ago-feedback__comment");
  await comment.fill("a".repeat(4999));
  await comment.pressSequentially("bc");
  await page.locator(".ago-feedback__send").click();
  await eventually(() => server.sent(/feedback/).at(-1)?.body.comment, `${"a".repeat(4999)}b`);
});

limit("a third party's form is 2,000 px high, and each answer is kept up to 2,000 characters", async (chat) => {
  const { page, server } = chat;
  await mount(page);
  const inputs = [2000, 2001].map((count) => `<input name="n${count}" value="${"a".repeat(count)}">`);
  server.override(/x$/, {
    type: "text/html",
    body: '<script>parent.postMessage({ type: "sago:submitted" }, "*")</script>',
  });
  await offer(chat, embedCall(`<form action="/api/x" style="height: 1e6px">${inputs.join("")}<button>Go</button>`));
  await eventually(async () => (await page.locator("iframe").boundingBox()).height, 2000);
  await page.frameLocator("iframe").getByRole("button").press("Enter");
  await eventually(() => formData(server).map((data) => Object.keys(data.captured_form_data)), [["n2000"]]);
});

limit("4,000 characters of an answer are read aloud", async ({ page, server, say }) => {
  await mount(page);
  // The first character is the break before the paragraph.
  server.reply = (turn) => turn.end(`${"a".repeat(3998)}bc`);
  await say("Hi");
  await eventually(() => page.locator(".sg-announcer").textContent(), `${"a".repeat(3998)}b`);
});

limit(
  "a draft has no limit but the room in storage, past which it still sends",
  async ({ page, server, input, say, shows }) => {
    await mount(page);
    await say("Hi");
    await shows(["Hi", "Echo: Hi"]);
    // Leaves room for exactly this draft.
    const draft = "word ".repeat(20_000);
    await input.fill(draft);
    await page.evaluate(() => {
      for (let size = 2 ** 23, filler = ""; size >= 1; size /= 2) {
        try {
          sessionStorage.filler = filler + "x".repeat(size);
          filler = sessionStorage.filler;
        } catch {}
      }
    });
    await input.press("!");
    await page.reload();
    await mount(page);
    await shows(["Hi", "Echo: Hi"]);
    assert.equal(await input.inputValue(), draft);
    server.reply = (turn) => turn.end("Read");
    await say(`${draft}!`);
    await shows(["Hi", "Echo: Hi", `${draft}!`, "Read"]);
  },
);

limit("a kept thread and draft last two hours", async ({ page, shows, input }) => {
  const options = { persistConversation: true };
  let now = Date.now();
  await installClock(page);
  for (const [idle, isKept] of [
    [2 * HOUR, true],
    [2 * HOUR + 1, false],
  ]) {
    await page.clock.setFixedTime(now);
    await mount(page, options);
    await anew(page);
    await page.evaluate(() => widget.sendMessage("Hi"));
    await input.fill("A draft");
    await page.evaluate(() => widget.destroy());
    now += idle;
    await page.clock.setFixedTime(now);
    await mount(page, options);
    await shows(isKept ? ["Hi", "Echo: Hi"] : []);
    assert.equal(await input.inputValue(), isKept ? "A draft" : "");
  }
});

limit("a dropped answer is rejoined four times", async ({ page, server, say, shows, button }) => {
  await installClock(page);
  await mount(page);
  server.reply = (turn) => {
    turn.write("One.").cut();
    turn.end(" Two.");
  };
  for (const failures of [3, 4]) {
    await anew(page);
    server.override(/stream$/, "drop", failures);
    await say("Count");
    const end = failures === 4 ? button("Retry") : page.getByText("One. Two.").first();
    await eventually(() => page.clock.fastForward(3000).then(() => end.isVisible()));
    await shows(["Count", failures === 4 ? "One." : "One. Two."]);
  }
});

/** Each begins a wait that nothing ends, and gives a way to tell that the widget has given up. */
const WAITS = {
  "the wasm": [
    30_000,
    async ({ page, server }, held) => {
      server.override(/\.wasm$/, () => held);
      await page.evaluate(
        () => void Sago.mountChatWidget("#chat", { config: { baseUrl: SAGO_URL }, onLoadError() {} }),
      );
      return () => page.getByRole("alert").isVisible();
    },
  ],
  "a language": [
    8000,
    async ({ page, server }, held) => {
      await mount(page);
      server.override(/languages-/, () => held);
      await page.evaluate(() => void Sago.mountChatWidget("#chat", { config: { baseUrl: SAGO_URL }, language: "de" }));
      return () => page.getByRole("log").isVisible();
    },
  ],
  "a stored form": [
    5000,
    async ({ page, server, say, questions }, held) => {
      server.override(/forms/, () => held);
      await mount(page, () => ({ forms: [{ name: "demo" }], onFormError() {} }));
      await say("Hi");
      return () => questions.isVisible();
    },
  ],
  "a third party's form": [
    30_000,
    async (chat, held) => {
      chat.server.override(/frame\.html/, () => held);
      await mount(chat.page);
      await offer(chat, embedCall("<p>Form"));
      await chat.page.locator("iframe").waitFor();
      return () => chat.page.getByRole("alert").isVisible();
    },
  ],
};

for (const [what, [patience, begin]] of Object.entries(WAITS)) {
  limit(`${what} is waited for ${patience / 1000} seconds`, async (chat) => {
    await stopClock(chat.page);
    const held = gate();
    const hasGivenUp = await begin(chat, held);
    await chat.page.clock.runFor(patience - 1);
    assert.equal(await hasGivenUp(), false);
    await chat.page.clock.runFor(1);
    await eventually(hasGivenUp);
    held.open();
  });
}

limit("a paused answer waits 15 seconds for the page to register its function", async ({ page, server, shows }) => {
  await stopClock(page);
  await mount(page);
  for (const [name, wait] of [
    ["late", 15_000],
    ["early", 14_999],
  ]) {
    const call = { id: name, type: "client_function", status: "waiting_input", function_name: name };
    const { id } = server.addThread([name, { content: "Wait", status: "WAITING_CLIENT", tool_call_data: [call] }]);
    await page.evaluate((id) => widget.openConversation(id), id);
    await shows([name, "Wait"]);
    await page.clock.runFor(wait);
    await page.evaluate((name) => {
      window.ran ??= [];
      widget.client.registerFunction(name, () => ran.push(name) && new Promise(() => {}), {
        description: "",
        parameters: {},
      });
    }, name);
    await page.clock.runFor(1000);
  }
  await eventually(() => page.evaluate(() => ran), ["early"]);
});
