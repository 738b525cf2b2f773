import { loadExtras, Routes } from "#glue/sago.js";
import * as check from "./check.js";
import type { DynamicContextProvider } from "./context.js";
import { type ClientFunctionDefinition, markSelfValidating } from "./functions.js";

export interface NavigationRoute {
  name: string;
  /** A segment such as `:id` is a placeholder that the agent fills. */
  path: string;
  description: string;
}

/** @internal */
export const NAVIGATE = "navigateToPage";

/** @internal The function that opens a route, and the context that says which is open. */
export function navigation(
  navigate: (path: string) => unknown,
  list: readonly NavigationRoute[],
): { definition: ClientFunctionDefinition; currentPage: DynamicContextProvider } {
  check.callback(navigate, "navigate");
  const routes = new Routes(check.array(list, "routes"));
  const handler = async (args: Record<string, unknown>): Promise<unknown> => {
    await loadExtras();
    const result: { navigatedTo?: string } = routes.resolve(args);
    if (result.navigatedTo !== undefined) await navigate(result.navigatedTo);
    return result;
  };
  const currentPage: DynamicContextProvider = () => {
    const location = globalThis.window?.location;
    if (!location) return null;
    const page = routes.nameAt(String(location.pathname));
    const title = globalThis.document?.title;
    const data = { url: location.href, ...(page && { page }), ...(title && { title }) };
    return { name: "Current page", description: "The page that the visitor has open.", data };
  };
  return { definition: { ...routes.schema(), handler: markSelfValidating(handler) }, currentPage };
}

/** @internal */
export const browserPage: DynamicContextProvider = () => {
  const data = { url: globalThis.window?.location?.href, title: globalThis.document?.title };
  if (!data.url && !data.title) return null;
  return { name: "Browser page", description: "The address and title of the visitor's tab.", data };
};
