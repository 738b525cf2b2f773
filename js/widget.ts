// `sago-chat/widget`: the loader as a module. Importing it fetches nothing, and needs no DOM.
import { cacheRuntime, downloadRuntime } from "./loader/download.js";
import { defineElement } from "./loader/element.js";
import { type MountChatWidget, mount } from "./loader/mount.js";

export { DEFAULT_FEEDBACK_LABELS } from "./labels/feedback.js";
export type { SagoChatElement } from "./loader/element.js";
export type * from "./loader/options.js";

// These URLs stay literal, so that a bundler can follow them.
const source = cacheRuntime(() => downloadRuntime(() => import("./runtime.js"), new URL(WASM_FILE, import.meta.url)));
const languages = () => import("./labels/languages.js");

export const mountChatWidget: MountChatWidget = (target, options) => mount(source, languages, target, options);

defineElement(mountChatWidget);
