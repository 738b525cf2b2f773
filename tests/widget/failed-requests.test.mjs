// Each request of the widget fails once, in each way. The visitor is told, presses what is offered, and it counts once.
import assert from "node:assert/strict";
import { test } from "node:test";
import { finished, interrupted, outline, STARTED, say as text } from "../ag-ui/support/agent.mjs";
import { chatOf, eventually, installClock, mount, openPage } from "../support/browser.mjs";
import { PNG } from "../support/files.mjs";
import { startMock, ticketCall } from "../support/mock.mjs";
import { FAULTS, startProxy } from "../support/proxy.mjs";
import { startServer } from "../support/server.mjs";
import { ASK, offer, pauseOn } from "../tools/support.mjs";

const FORM = { id: "f", type: "form", status: "waiting_input", form_schema: { properties: { name: {} } } };
const READY = ticketCall({ ticket: { subject: "Late", body: "It is late." } });

/** The open thread as the server has it. */
const stored = (page) =>
  page.evaluate(async () => {
    const [newest] = await widget.refreshThreads();
    const { messages } = await widget.client.getConversation(newest.id);
    return { threads: widget.threads.filter(({ title }) => title === newest.title).length, messages };
  });

async function sendOnce({ page, say, failing, press, answers, questions, name }, files) {
  await page.locator(".ago-chat-input [type=file]").setInputFiles(files);
  await failing(/POST .*messages$/, () => say(name));
  await press("Retry");
  await answers.locator(".ago-feedback").waitFor();
  const { threads, messages } = await stored(page);
  assert.deepEqual([threads, messages.length, messages[0].content], [1, 2, name]);
  assert.deepEqual(
    [messages[0].attachments?.length ?? 0, await questions.locator("img").count()],
    [files.length, files.length],
  );
}

/** Against sago-server, which must count each repeat once. `name` is new for each fault. */
const REAL = {
  send: (chat) => sendOnce(chat, []),
  upload: (chat) => sendOnce(chat, [{ name: "a.png", mimeType: "image/png", buffer: PNG }]),

  async ticket({ page, server, say, failing, button, press, name }) {
    await say("I want to talk to a person");
    await page.getByLabel("Subject").fill(name);
    await page.getByLabel("Detailed context").fill("It came with a dent.");
    await failing(/POST .*tickets/, () => button("Submit").click());
    await press("Submit");
    await page.locator(".ago-ticket-form__success").waitFor();
    assert.equal((await server.inbox("tickets.csv")).split(name).length - 1, 1);
  },

  async feedback({ page, say, failing, button, press, name }) {
    await say(name);
    await failing(/feedback/, () => button("Helpful").click());
    const taken = page.waitForResponse((response) => response.url().includes("feedback") && response.ok());
    await press("Helpful");
    await taken;
    assert.equal(await button("Helpful").getAttribute("aria-pressed"), "true");
  },

  async resumption({ page, say, failing, until, answers, button }) {
    await page.evaluate(() => {
      window.visits = [];
      widget.client.updateConfig({ agent: "rules" });
      widget.client.registerNavigationFunction(
        (path) => visits.push(path),
        [{ name: "cart", path: "/cart", description: "" }],
      );
    });
    await failing(/continue/, () => say("Open the cart"));
    await until(async () => {
      if (await button("Retry").isVisible()) await button("Retry").click();
      return answers.locator(".ago-feedback").isVisible();
    });
    assert.deepEqual([await answers.count(), await page.evaluate(() => visits)], [1, ["/cart"]]);
  },

  async history({ page, failing, press, questions, name }) {
    const id = await page.evaluate(async (name) => (await widget.client.sendMessage(name)).conversationId, name);
    await failing(new RegExp(`GET .*conversations/${id}`), () =>
      page.evaluate((id) => void widget.openConversation(id), id),
    );
    await press("Retry");
    await questions.getByText(name).waitFor();
  },
};

/** Against the mock, whose agent does as the test says. */
const SCRIPTED = {
  async config(chat) {
    await chat.failing(/GET .*config/, () => offer(chat, READY));
    await chat.press("Try again");
    assert.equal(await chat.page.getByLabel("Subject").inputValue(), "Late");
  },

  async "ticket's completion"(chat) {
    const { server, page } = chat;
    const before = server.sent(/^POST .tickets/).length;
    await offer(chat, { ...READY, id: chat.id });
    await chat.failing(new RegExp(`${chat.id}/submit`), () => chat.button("Submit").click());
    await page.locator(".ago-ticket-form__success").waitFor();
    await chat.until(() => server.turns.at(-1).message.tool_call_data[0].status === "completed");
    assert.equal(server.sent(/^POST .tickets/).length, before + 1);
  },

  async form(chat) {
    await pauseOn(chat, { ...FORM, id: chat.id }, "Who?");
    await chat.page.getByLabel("Name").fill("Ada");
    await chat.failing(new RegExp(`${chat.id}/submit`), () => chat.button("Submit").click());
    await chat.press("Submit");
    await chat.shows(["Please help", "Who? Done."]);
    assert.deepEqual(chat.server.sent(/submit/).at(-1).body.formData, { name: "Ada" });
  },

  // The visitor thinks again. What shows is what the server did.
  async confirmation(chat) {
    await pauseOn(chat, { ...ASK, id: chat.id }, "Sure?");
    await chat.failing(/confirm/, () => chat.button("Confirm").click());
    await chat.press("Reject");
    await chat.shows(["Please help", "Sure? Done."]);
    const verdict = await chat.page.locator(".ago-toolcall-status__verdict").textContent();
    assert.equal(verdict, chat.name.includes("stored") ? "Confirmed" : "Rejected");
  },

  async rejoin({ server, say, failing, shows, until, answers, button }) {
    server.reply = (turn) => {
      turn.write("One.").cut();
      turn.end(" Two.");
    };
    await failing(/stream$/, () => say("Count"));
    await until(async () => {
      if (await button("Retry").isVisible()) await button("Retry").click();
      return answers.getByText("One. Two.").isVisible();
    });
    await shows(["Count", "One. Two."]);
  },

  async stop({ server, say, failing, shows, button }) {
    server.reply = (turn) => turn.write("So far");
    await say("One");
    await shows(["One", "So far"]);
    await failing(/stop$/, () => button("Stop generating").click());
    server.reply = (turn) => turn.end("Next");
    await say("Two");
    await shows(["One", "So far", "Two", "Next"]);
  },

  async "thread list"({ page, server, failing, button, name }) {
    server.addThread(["Hi", "Hello"], { title: name });
    await failing(/GET .*conversations\/?(\?|$)/, () =>
      mount(page, { placement: "bubble", defaultOpen: true, autoResume: false }),
    );
    await page.evaluate(() => widget.showScreen("history"));
    await button(new RegExp(name)).waitFor();
  },
};

/** Against an AG-UI agent, which has no memory: its last input is all that it knows. */
const AG_UI = {
  async run({ server, say, failing, press, shows }) {
    await failing(/agent$/, () => say("Hi"));
    await press("Retry");
    await shows(["Hi", "Done."]);
    assert.deepEqual(outline(server.requests.at(-1).body.messages), ["user: Hi"]);
  },

  async "run after a confirmation"({ server, say, failing, press, shows, button }) {
    await say("Ask me");
    await button("Confirm").waitFor();
    await failing(/agent$/, () => button("Confirm").click());
    await press("Retry");
    await shows(["Ask me", "Done."]);
    const { messages, resume } = server.requests.at(-1).body;
    assert.deepEqual(
      [outline(messages), resume],
      [["user: Ask me"], [{ interruptId: "i", status: "resolved", payload: true }]],
    );
  },
};

async function agent(t) {
  const server = await startMock(t);
  const run = ({ body: { runId, messages, resume } }) => {
    const asks = messages.at(-1).content === "Ask me" && !resume?.length;
    const events = asks ? [interrupted({ id: "i", reason: "confirmation" })] : [...text(runId, "Done."), finished()];
    return {
      type: "text/event-stream",
      body: [STARTED, ...events].map((event) => `data: ${JSON.stringify(event)}\n\n`).join(""),
    };
  };
  server.override(/agent$/, run, Infinity);
  return server;
}

async function realServer(t) {
  const server = await startServer({ docs: { "returns.md": "# Returns\n\nReturn a parcel within thirty days.\n" } });
  t.after(() => server.stop());
  return server;
}

for (const [whom, start, requests] of [
  ["sago-server", realServer, REAL],
  ["a scripted server", startMock, SCRIPTED],
  ["an AG-UI agent", agent, AG_UI],
]) {
  test(`a request to ${whom} fails once`, async (t) => {
    const server = await start(t);
    const proxy = await startProxy(t, server);
    const { page } = await openPage(t, { server: proxy });
    await installClock(page);
    const config = start === agent ? { agUiUrl: `${proxy.url}/api/agent` } : {};
    await mount(page, { config, allowFiles: true, feedback: true, toolCallForm: { userEmail: "ada@example.com" } });
    const chat = chatOf(page);

    for (const [request, story] of Object.entries(requests)) {
      for (const [how, fault] of Object.entries(FAULTS)) {
        // An upload may be silent for as long as the visitor's line needs.
        if (request === "upload" && how === "stalls") continue;
        const name = `The ${request} ${how}`;
        await t.test(name, async () => {
          await page.evaluate(() => widget.newConversation());
          await story({
            ...chat,
            page,
            server,
            name,
            id: name.replace(/\W/g, ""),
            /** Does `action`, whose request meets the fault. */
            async failing(route, action) {
              await Promise.all([proxy.spoil(route, fault), action()]);
              if (how === "stalls") await page.clock.fastForward("05:01");
            },
            until: (holds) => eventually(async () => (await holds()) || page.clock.fastForward(1000).then(() => false)),
            /** Takes the way on, once the visitor has been told in words that no gateway wrote. */
            async press(label) {
              assert.match(await page.getByRole("alert").textContent(), /^(?!.*(Busy|Wi-Fi)).*\w{4,}.*\./);
              await chat.button(label).click();
            },
          });
          assert.equal(await page.getByRole("alert").count(), 0);
        });
      }
    }
  });
}
