// The widgets on this page, so that a remount replaces a widget and two widgets keep their threads apart.
import type { ChatWidgetOptions } from "./options.js";

export interface Mounted {
  /** Where it keeps its thread and draft. The same widget gets the same key on the next page. */
  storageKey: string;
  /** Whether a new widget of its kind in `target` takes its place. */
  givesWayTo(target: Element): boolean;
  destroy(): void;
}

const SHARED = Symbol.for("sago.widgets");

/** Shared by every copy of the loader. */
export function mountedWidgets(): Set<Mounted> {
  const page = globalThis as { [SHARED]?: Set<Mounted> };
  page[SHARED] ??= new Set();
  return page[SHARED];
}

/** Destroys the widgets that a new one replaces, and gives its storage key. */
export function claimPlace(target: Element, { placement = "inline", config }: ChatWidgetOptions): string {
  const name = placement === "inline" ? `#${target.id}` : placement;
  const kind = `sago:${name}:`;
  for (const widget of mountedWidgets()) {
    if (widget.storageKey.startsWith(kind) && widget.givesWayTo(target)) widget.destroy();
  }
  let key = kind + [config?.agUiUrl ?? config?.baseUrl, config?.agent].join(":");
  while ([...mountedWidgets()].some((widget) => widget.storageKey === key)) key += "+";
  return key;
}

/** Whether this tab left the page in the middle of a turn. */
export function hasUnfinishedTurn(storageKey: string): boolean {
  try {
    return JSON.parse(sessionStorage.getItem(storageKey) ?? "").unfinished === true;
  } catch {
    return false;
  }
}
