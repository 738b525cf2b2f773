import assert from "node:assert/strict";
import { test } from "node:test";
import { assertAccessible } from "../support/axe.mjs";
import { chatOf, mount, openChat, openPage, PLAIN_PAGE, styleOf } from "../support/browser.mjs";

const COLOR = "rgb(1, 2, 3)";
const USER = ".ago-message--user .ago-message__content";
const AGENT = ".ago-message--assistant .ago-message__content";

/** `theme` key, variable, an element that it paints, the property, and a value. */
const THEME = [
  ["font", "font", USER, "font-family", "serif"],
  ["radius", "radius", ".ago-chat-widget-panel", "border-radius", "3px"],
  ["messageRadius", "message-radius", USER, "border-radius", "3px"],
  ["brand", "brand-color", ".ago-chat-input__send", "background-color"],
  ["brandText", "brand-text-color", USER, "color"],
  ["headerBg", "header-background", ".ago-chat-widget__header", "background-color"],
  ["headerText", "header-text-color", ".ago-chat-widget__title", "color"],
  ["panelBg", "panel-background", ".ago-chat-widget-panel", "background-color"],
  ["messagesBg", "messages-background", ".ago-chat-widget__messages", "background-color"],
  ["text", "text-color", AGENT, "color"],
  ["mutedText", "muted-text-color", ".ago-message__agent", "color"],
  ["border", "border-color", ".ago-chat-widget-panel", "border-top-color"],
  ["accent", "accent-color", ".ago-message__source-number", "color"],
  ["agentBubbleBg", "agent-bubble-background", AGENT, "background-color"],
  ["agentBubbleText", "agent-bubble-text-color", AGENT, "color"],
  ["userBubbleBg", "user-bubble-background", USER, "background-color"],
  ["userBubbleText", "user-bubble-text-color", USER, "color"],
  ["launcherBg", "launcher-background", ".ago-chat-widget-launcher", "background-color"],
  ["launcherText", "launcher-text-color", ".ago-chat-widget-launcher", "color"],
  ["sendBg", "send-button-background", ".ago-chat-input__send", "background-color"],
  ["panelWidth", "panel-width", ".ago-chat-widget-panel", "width", "432px"],
];

async function openThread(t, settings) {
  const { page, server } = await openPage(t, settings);
  const answer = { content: "Yes", agent: { name: "Ada" }, sources: [{ title: "Guide" }] };
  const conversationId = server.addThread(["Hi", answer]).id;
  const show = async (options) => {
    await mount(page, { placement: "bubble", defaultOpen: true, showAgentName: true, conversationId, ...options });
    await chatOf(page).shows(["Hi", "Yes"]);
  };
  return { page, show, style: (selector, property) => styleOf(page.locator(selector), property) };
}

test("every variable paints, set above the widget or through `theme`", async (t) => {
  const { page, show, style } = await openThread(t);
  const setAbove = (name, value) =>
    page.evaluate((args) => document.body.style.setProperty(...args), [`--ago-${name}`, value]);
  await show();
  for (const [, name, selector, property, value = COLOR] of THEME) {
    assert.notEqual(await style(selector, property), value);
    await setAbove(name, value);
    assert.equal(await style(selector, property), value, name);
    await setAbove(name, "");
  }
  for (const [key, , selector, property, value = COLOR] of THEME) {
    await show({ theme: { [key]: value } });
    assert.equal(await style(selector, property), value, key);
  }
});

test("`theme` beats `colors` and the page's rules, and `::part()` and `css` reach inside", async (t) => {
  const rules = "<style>.ago-chat-widget{--ago-text-color:red} ::part(ago-message--user){opacity:.5}</style>";
  const { show, style } = await openThread(t, { html: PLAIN_PAGE + rules });
  const css = ".ago-chat-widget__title { font-weight: 300 }";
  await show({ colors: { button: "blue", font: "blue" }, theme: { text: COLOR }, css });
  assert.equal(await style(AGENT, "color"), COLOR);
  assert.equal(await style(".ago-chat-widget-launcher", "background-color"), "rgb(0, 0, 255)");
  assert.equal(await style(".ago-message--user", "opacity"), "0.5");
  assert.equal(await style(".ago-chat-widget__title", "font-weight"), "300");
});

test("answers are filled with `agentBubble`, and have a tail with `imessage`", async (t) => {
  const { show, style } = await openThread(t);
  const corners = [];
  for (const options of [{}, { agentBubble: true }, { bubbleStyle: "imessage" }]) {
    await show({ placement: "inline", ...options });
    corners.push([
      (await style(AGENT, "background-color")) !== "rgba(0, 0, 0, 0)",
      await style(AGENT, "border-radius"),
    ]);
  }
  assert.deepEqual(corners, [
    [false, "16px"],
    [true, "16px"],
    [true, "20px 20px 20px 4px"],
  ]);
});

test("dark follows the page's `color-scheme`, or the option", async (t) => {
  const html = PLAIN_PAGE.replace('content="light dark"', 'content="normal"');
  const { page, show, style } = await openThread(t, { html, context: { colorScheme: "dark" } });
  const isDark = async (options) => {
    await show(options);
    return (await style(".ago-chat-widget-panel", "background-color")) !== "rgb(255, 255, 255)";
  };
  assert.deepEqual([await isDark(), await isDark({ colorScheme: "auto" })], [false, true]);
  await page.evaluate(() => document.documentElement.style.setProperty("color-scheme", "dark"));
  assert.deepEqual([await isDark(), await isDark({ colorScheme: "light" })], [true, false]);
});

test("text stays readable on backgrounds that are set alone", async (t) => {
  for (const theme of [
    { brand: "#fde047" },
    { panelBg: "#101828" },
    { panelBg: "#fff" },
    { userBubbleBg: "#eef", agentBubbleBg: "#223" },
  ]) {
    const { page, server, say, shows } = await openChat(t, { theme, agentBubble: true });
    server.reply = (turn) => turn.cite({ title: "Guide" }).end("See [this](/this)");
    await say("Hi");
    await shows(["Hi", "See this"]);
    await assertAccessible(page, JSON.stringify(theme));
  }
});
