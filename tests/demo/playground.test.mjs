import assert from "node:assert/strict";
import { test } from "node:test";
import { chatOf, DESKTOP, eventually, openPage, PHONE, styleOf } from "../support/browser.mjs";
import { startModel } from "../support/model.mjs";
import { assertPageIsAccessible, openDemo } from "./support.mjs";

const choose = (page, name) => page.getByRole("radio", { name, exact: true }).check();
const panelOf = (page) => page.locator(".ago-chat-widget-panel");
const CLIPBOARD = { context: { permissions: ["clipboard-read", "clipboard-write"] } };

async function pasteElsewhere(t, page, server, { parent = "<body>", context } = {}) {
  await page.getByRole("button", { name: "Copy snippet" }).click();
  await page.getByText("Copied", { exact: true }).waitFor();
  const snippet = await page.evaluate(() => navigator.clipboard.readText());
  const html = `<!doctype html><html lang="en"><title>Another site</title>${parent}${snippet}`;
  return (await openPage(t, { server, html, context })).page;
}

test("the demo answers from Sago's docs, and says that it is search", async (t) => {
  const { page, say, answers } = await openDemo(t, "/");
  await say("What does registerNavigationFunction do?");
  await answers.locator(".ago-message__sources").getByText("The client API").first().waitFor();
  assert.match(await page.locator("#driver").textContent(), /search, not a model/);
});

test("with a model on the server, the demo says so", async (t) => {
  const model = await startModel();
  t.after(model.stop);
  const { page } = await openDemo(t, "/", { config: model.config });
  await page.getByText("A model answers here.").waitFor();
});

test("the first snippet, pasted into a page on another origin, chats", async (t) => {
  const { page, server } = await openDemo(t, "/", CLIPBOARD);
  const { say, answers } = chatOf(await pasteElsewhere(t, page, server));
  await say("What does registerNavigationFunction do?");
  await answers.getByText("Here is what the docs say.").waitFor();
});

test("a pasted snippet gives the widget that was previewed", async (t) => {
  const { page, server } = await openDemo(t, "/", CLIPBOARD);
  for (const name of ["Clay", "Dark", "Left"]) await choose(page, name);
  await page.getByLabel("Brand").fill("#7a1fa2");
  await page.getByLabel("Language").selectOption("de");
  const pasted = await pasteElsewhere(t, page, server);
  await pasted.locator(".ago-chat-widget-launcher").click();

  for (const site of [page, pasted]) {
    await site.getByPlaceholder("Nachricht schreiben …").fill("registerNavigationFunction");
    await site.keyboard.press("Enter");
    await chatOf(site).answers.getByText("Here is what the docs say.").waitFor();
    const question = chatOf(site).questions.locator(".ago-message__content");
    assert.equal(await styleOf(question, "background-color"), "rgb(122, 31, 162)");
    assert.equal(await styleOf(question, "font-family"), "Georgia, serif");
    assert.equal(await styleOf(panelOf(site), "background-color"), "rgb(31, 26, 23)");
    assert.equal(await site.locator(".ago-chat-widget").getAttribute("data-placement"), "left");
  }
});

test("the English snippet has the preview's language and texts, in a browser of any language", async (t) => {
  const { page, server } = await openDemo(t, "/", CLIPBOARD);
  const pasted = await pasteElsewhere(t, page, server, { context: { locale: "de" } });
  for (const site of [page, pasted]) {
    for (const text of ["Ask the docs", "What would you like to know about Sago?", "How do I theme it?"]) {
      await panelOf(site).getByText(text).first().waitFor();
    }
    await chatOf(site).button("Send").waitFor();
  }
});

test("the bubble's snippet works in the head of a page", async (t) => {
  const { page, server } = await openDemo(t, "/", CLIPBOARD);
  await choose(page, "Bubble");
  const pasted = await pasteElsewhere(t, page, server, { parent: "" });
  await pasted.locator(".ago-chat-widget-launcher").click();
  await panelOf(pasted).waitFor();
});

test("a theme changes the live widget and keeps its draft, and Reset undoes all", async (t) => {
  const { page, input } = await openDemo(t, "/");
  const first = await page.locator("#snippet").textContent();
  await input.fill("Half a question");
  await page.getByLabel("Corners").fill("4");
  await page.getByLabel("Panel", { exact: true }).fill("#102030");
  assert.equal(await styleOf(panelOf(page), "border-top-left-radius"), "4px");
  assert.equal(await styleOf(panelOf(page), "background-color"), "rgb(16, 32, 48)");
  assert.equal(await input.inputValue(), "Half a question");

  await choose(page, "Bubble");
  await page.getByRole("button", { name: "Reset" }).click();
  await eventually(() => page.locator("#snippet").textContent(), first);
  assert.equal(await styleOf(panelOf(page), "background-color"), "rgb(255, 255, 255)");
  assert.equal(await page.getByLabel("Panel", { exact: true }).inputValue(), "#ffffff");
});

test("each placement stays on the stage, and so does a bubble that runs right to left", async (t) => {
  const { page } = await openDemo(t, "/", { context: { reducedMotion: "reduce" } });
  for (const placement of ["Inline", "Left", "Right", "Bubble", "Arabic"]) {
    if (placement === "Arabic") {
      await page.getByLabel("Language").selectOption("ar");
      await page.getByPlaceholder("اطرح سؤالًا").waitFor();
    } else await choose(page, placement);
    const [panel, stage] = [await panelOf(page).boundingBox(), await page.locator("#stage").boundingBox()];
    const fits = (start, size) =>
      panel[start] >= stage[start] && panel[start] + panel[size] <= stage[start] + stage[size];
    assert.ok(fits("x", "width") && fits("y", "height"), placement);
  }
});

for (const [name, context] of Object.entries({ desktop: DESKTOP, phone: PHONE })) {
  test(`the playground is accessible on a ${name}`, async (t) => {
    const { page, button } = await openDemo(t, "/", { context });
    await button("Talk to a person").waitFor();
    for (const preset of context === PHONE ? ["Sago"] : ["Sago", "Cobalt", "Clay", "Ink"]) {
      await choose(page, preset);
      await assertPageIsAccessible(page);
    }
  });
}
