import type { AgoClient } from "./client.js";
import { logger } from "./logger.js";
import { NAVIGATE } from "./navigation.js";
import { SET_PAGE_STATE } from "./page-state.js";
import { onFunctionInvoke, onMessage, onMessageError } from "./streaming.js";
import type { AgoMessage, Remover } from "./types.js";
import { sleep, until } from "./wait.js";

export interface AutoContinueOptions {
  /** Default `["navigateToPage"]`. */
  navigationFunctions?: readonly string[];
  /** The function whose registration shows that the new page is ready. Default `setPageState`. */
  pageStateFunctionName?: string;
  /** Default 4,000. */
  readinessTimeoutMs?: number;
  /** Default 150. */
  settleMs?: number;
  /** Hidden continuations for each message of the visitor's, in placeholder mode. Default 1. */
  maxDepth?: number;
  enabled?: boolean;
  continuationPrompt?: string;
}

const PROMPT = "The page has opened. Do what is left of the last request here. If nothing is left, say so briefly.";

/** After the agent navigates, lets it go on only once the new page has registered its controls. */
export function attachAutoContinueAfterNavigation(
  client: AgoClient,
  options?: AutoContinueOptions | (() => AutoContinueOptions | undefined),
): Remover {
  const settings = (): AutoContinueOptions => (typeof options === "function" ? options() : options) ?? {};
  let navigated = false;
  let depth = 0;
  let continuing = false;
  /** Rises when a continuation that is being waited for is no longer wanted. */
  let epoch = 0;

  async function pageIsReady(): Promise<boolean> {
    const { pageStateFunctionName = SET_PAGE_STATE, readinessTimeoutMs = 4000, settleMs = 150 } = settings();
    const began = epoch;
    const isRegistered = (): boolean =>
      epoch !== began || client.getRegisteredFunctions().some(({ name }) => name === pageStateFunctionName);
    if (!(await until(isRegistered, readinessTimeoutMs))) return false;
    await sleep(settleMs);
    return epoch === began;
  }

  function takeNavigation(): boolean {
    const did = navigated && settings().enabled !== false;
    navigated = false;
    return did;
  }

  async function continueHidden({ status, conversationId }: AgoMessage): Promise<void> {
    const { maxDepth = 1, continuationPrompt = PROMPT } = settings();
    depth = continuing ? depth + 1 : 0;
    continuing = false;
    if (!takeNavigation() || status !== "DONE" || depth >= maxDepth) return;
    if (!(await pageIsReady()) || client.isGenerating()) return;
    continuing = true;
    await client.sendMessage(continuationPrompt, { conversationId, hidden: true }).catch(logger.warn);
  }

  function giveUp(): void {
    navigated = continuing = false;
    epoch++;
  }

  const supersede = (): void => void epoch++;
  client.on("message:start", supersede);
  client.on("message:stopped", giveUp);
  client.on("identity:changed", giveUp);
  const removers = [
    onFunctionInvoke(client, ({ functionName }) => {
      navigated ||= (settings().navigationFunctions ?? [NAVIGATE]).includes(functionName);
    }),
    onMessage(client, continueHidden),
    onMessageError(client, giveUp),
    client.registerResumeGate(() => takeNavigation() && pageIsReady()),
  ];
  return () => {
    giveUp();
    client.off("message:start", supersede);
    client.off("message:stopped", giveUp);
    client.off("identity:changed", giveUp);
    for (const remove of removers) remove();
  };
}
