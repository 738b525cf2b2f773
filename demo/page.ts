// What both demo pages need.
import type * as SagoModule from "../js/module.js";

declare global {
  /** Defined by sago.js. */
  const Sago: { mountChatWidget: typeof SagoModule.mountChatWidget; load(): Promise<typeof SagoModule> };
}

/** The server that serves this page also answers its chat. */
export const baseUrl = new URL("..", import.meta.url).href.replace(/\/$/, "");

export interface Agent {
  id: string;
  name: string | null;
  kind: "search" | "rules" | "openai" | "ag-ui";
}

/** The server's agents, the default first. There are none if it does not answer. */
export async function fetchAgents(): Promise<Agent[]> {
  try {
    const response = await fetch(`${baseUrl}/api/agents`);
    return response.ok ? await response.json() : [];
  } catch {
    return [];
  }
}

export function find<Found extends Element = HTMLElement>(selector: string, scope: ParentNode = document): Found {
  const found = scope.querySelector<Found>(selector);
  if (!found) throw new Error(`The page has no ${selector}.`);
  return found;
}

export function create<Tag extends keyof HTMLElementTagNameMap>(
  tag: Tag,
  properties: Partial<HTMLElementTagNameMap[Tag]>,
  ...children: (Node | string)[]
): HTMLElementTagNameMap[Tag] {
  const node = Object.assign(document.createElement(tag), properties);
  node.append(...children);
  return node;
}

const DRIVERS: Record<Agent["kind"], [string, string]> = {
  search: ["This is search, not a model.", "It quotes Sago's own docs."],
  rules: ["Keyword rules, not a model.", "The calls are real. Add a model to sago.toml and it takes over."],
  openai: ["A model answers here.", "It is the one in this server's sago.toml."],
  "ag-ui": ["An AG-UI agent answers here.", "It is the one in this server's sago.toml."],
};

/** Tells the visitor what writes the answers. */
export function showDriver(agent: Agent | undefined, otherwise: string): void {
  const [claim, detail] = agent ? DRIVERS[agent.kind] : ["Nothing can answer here.", otherwise];
  find("#driver strong").textContent = claim;
  find("#driver span").textContent = detail;
}
