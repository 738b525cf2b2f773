// What `sago-chat` exports beside js/api.ts. The importer starts the wasm.
import { AgoError } from "./api.js";
import { type MountChatWidget, mount } from "./loader/mount.js";
import * as runtime from "./runtime.js";

export { DEFAULT_FEEDBACK_LABELS } from "./labels/feedback.js";
export type { SagoChatElement } from "./loader/element.js";
export type * from "./loader/options.js";

const languages = () => import("./labels/languages.js");
export const mountChatWidget: MountChatWidget = (target, options) => {
  try {
    return mount(() => runtime, languages, target, options);
  } catch (error) {
    // The loader has no error classes, so its error only looks like one of these.
    const { message, code } = error as Error & { code?: string };
    throw code === "config_missing_base_url" ? new AgoError(message, code) : error;
  }
};
