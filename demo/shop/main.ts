// A shop whose agent opens pages, sets filters and fills in a form, all through client functions.
import { type Agent, baseUrl, create, fetchAgents, find, showDriver } from "../page.js";
import { offerFilters } from "./catalogue.js";
import { createOrder } from "./order.js";
import { drawPot, PIECES } from "./pieces.js";
import { currentPage, navigate, type PageName, ROUTES, router } from "./routes.js";

const IDEAS: Record<PageName, string[]> = {
  home: ["Show me blue pieces under €40", "Order two green mugs"],
  catalogue: ["Cheapest first", "Show everything", "Order a rust jug"],
  order: ["By post, the city is Lisbon", "My email is name@example.com"],
};

/** A model if the server has one. Its search agent calls no functions. */
const bestOf = (agents: Agent[]): Agent | undefined =>
  agents.find(({ kind }) => kind === "openai" || kind === "ag-ui") ?? agents.find(({ kind }) => kind === "rules");

function logCall(name: string, args: unknown): void {
  const line = create("li", {}, create("code", {}, create("b", {}, name), `(${JSON.stringify(args)})`));
  const calls = find("#calls");
  calls.append(line);
  calls.scrollTop = calls.scrollHeight;
}

find("#shelf").append(...PIECES.slice(0, 4).map(drawPot));
const [agents, order] = await Promise.all([fetchAgents(), createOrder()]);
const agent = bestOf(agents);
showDriver(agent, 'The shop needs sago-server, with a model or a kind = "rules" agent in its sago.toml.');

if (agent) {
  const widget = Sago.mountChatWidget("#chat", {
    config: { baseUrl, agent: agent.id },
    title: "Shop assistant",
    welcomeMessage: "Tell me what you are looking for, and watch the page.",
    height: "100%",
    // The shop stays in view on a phone, since that is where things happen.
    mobile: { trigger: "manual" },
  });
  const { client } = widget;
  client.registerNavigationFunction(navigate, ROUTES);
  client.on("function:invoke", ({ functionName, arguments: args }) => logCall(functionName, args));

  // Each page offers its own functions while it is open.
  const offers = { home: () => undefined, catalogue: () => offerFilters(client), order: () => order.install(client) };
  let withdraw: (() => void) | undefined;
  const enterPage = () => {
    withdraw?.();
    withdraw = offers[currentPage()]();
    const idea = (text: string) =>
      create("button", { className: "button", onclick: () => widget.sendMessage(text) }, text);
    find("#ideas").replaceChildren(...IDEAS[currentPage()].map(idea));
  };
  router.addEventListener("change", enterPage);
  enterPage();
}
