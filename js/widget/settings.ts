// The options that the views read, with each placement's defaults. src/widget/settings.rs is the other half.

import * as check from "../client/check.js";
import { DEFAULT_TTL_MS } from "../client/session.js";
import type { Labels } from "../labels/lookup.js";
import type { ChatWidgetOptions } from "../loader/options.js";

export function settingsOf(options: ChatWidgetOptions, labels: Labels): object {
  const isBubble = options.placement === "bubble";
  const given = options.welcomeMessage ?? labels.get("welcome");
  const welcome = typeof given === "string" ? { message: given } : given;
  const feedback = options.feedback ?? isBubble;
  return {
    isBubble,
    conversationId: options.conversationId,
    loadThreads: options.loadThreads ?? isBubble,
    resumesListedWithinMs: isBubble ? resumeWindow(options) : 0,
    allowFiles: options.allowFiles,
    allowStop: options.allowStop ?? true,
    allowHtml: options.allowHtml,
    imageOrigins: options.imageOrigins,
    showAgentName: options.showAgentName,
    hideFooter: options.hideFooter || !isBubble,
    homeTitle: options.title ?? labels.get("homeTitle"),
    subtitle: options.subtitle,
    starters: options.conversationStarters?.map(({ label, message }) => ({ label, message: message || label })),
    welcome: welcome.message,
    welcomePace: welcome.mode === "streaming" ? (welcome.speed ?? 45) : undefined,
    welcomeReplies: welcome.followUpReplies,
    followUpsDisabled: options.onFollowUpClick === false,
    feedback: !!feedback,
    asksWhy: (typeof feedback === "object" ? feedback?.askWhy : undefined) ?? !isBubble,
    customTools: Object.keys(check.object(options.renderToolCall ?? {}, "renderToolCall")),
    ticketEmail: options.toolCallForm?.userEmail,
  };
}

function resumeWindow({ autoResume, persistConversation: persist }: ChatWidgetOptions): number {
  if (autoResume === false || persist === false) return 0;
  return Math.min(DEFAULT_TTL_MS, (typeof persist === "object" ? persist?.ttlMs : undefined) ?? Infinity);
}
