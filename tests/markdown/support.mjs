import { openChat } from "../support/browser.mjs";

/** A chat with one answer under way. `text` is the answer's Markdown element. */
export async function openAnswer(t, options, settings) {
  const chat = await openChat(t, options, settings);
  const ask = async () => {
    const next = chat.server.nextTurn();
    await chat.say("Hello");
    return next;
  };
  return {
    ...chat,
    ask,
    turn: await ask(),
    text: chat.answers.last().locator(".ago-markdown"),
    list: chat.page.locator(".ago-chat-widget__messages"),
    ended: () => chat.button("Send").waitFor(),
  };
}

export const frames = (page, count = 2) =>
  page.evaluate(async (count) => {
    for (let left = count; left > 0; left--) await new Promise(requestAnimationFrame);
  }, count);

/** The markup, less the attributes that every block or link has. */
export const markup = async (locator) =>
  (await locator.innerHTML()).replace(/ (dir="auto"|target="_blank"|rel="noopener noreferrer")/g, "");

/** Selects `words` within one text node. */
export const select = (locator, words) =>
  locator.evaluate((element, words) => {
    const walker = document.createTreeWalker(element, NodeFilter.SHOW_TEXT);
    while (walker.nextNode() && !walker.currentNode.data.includes(words));
    const [node, at] = [walker.currentNode, walker.currentNode.data.indexOf(words)];
    getSelection().setBaseAndExtent(node, at, node, at + words.length);
  }, words);

export const selected = (page) => page.evaluate(() => getSelection().toString());

/** How far the list is from its end. */
export const gap = (list) => list.evaluate((it) => Math.round(it.scrollHeight - it.clientHeight - it.scrollTop));
