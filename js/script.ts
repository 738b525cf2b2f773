// `sago.js`: the classic script that defines `window.Sago`.
import { cacheRuntime, downloadRuntime } from "./loader/download.js";
import { defineElement } from "./loader/element.js";
import { type MountChatWidget, mount } from "./loader/mount.js";
import { type SelfMounting, selfMount } from "./loader/self-mount.js";

interface Sago extends SelfMounting {
  /** Promises all that `sago-chat` exports. */
  load(): Promise<object>;
}

/** `sago-server` replaces this with the script's URL when it serves a client that may store a copy. */
const ORIGINAL_URL = "{{original-url}}";

const tag = document.currentScript as HTMLScriptElement;
/** The script URL beside which the runtime was found. */
let runtimeBaseUrl = tag.src;
let retrySuffix = "";

/** Loads a file from beside this script or, if a caching plugin copied the script alone, from beside the original. */
async function loadWithFallback<Result>(load: (baseUrl: string) => Promise<Result>): Promise<Result> {
  try {
    return await load(tag.src);
  } catch (error) {
    if (!URL.canParse(ORIGINAL_URL)) throw error;
    return load(ORIGINAL_URL);
  }
}

/** A browser may cache a failed import, so each attempt after a failure has a new URL. */
const importFile = (name: string, baseUrl: string) =>
  import(`${new URL(name, baseUrl)}${retrySuffix}`).catch((error: unknown) => {
    retrySuffix += "#";
    throw error;
  });

const source = cacheRuntime(() =>
  loadWithFallback((baseUrl) => {
    runtimeBaseUrl = baseUrl;
    return downloadRuntime(() => importFile(RUNTIME_FILE, baseUrl), new URL(WASM_FILE, baseUrl));
  }),
);
const languages = () => loadWithFallback((baseUrl) => importFile(LANGUAGES_FILE, baseUrl));
const mountChatWidget: MountChatWidget = (target, options) => mount(source, languages, target, options);
const load = async () => {
  const runtime = await source();
  const [exports] = await Promise.all([importFile(EXPORTS_FILE, runtimeBaseUrl), runtime.loadClientParts()]);
  return exports;
};

const page = window as { Sago?: Sago };
// A second copy of the script leaves the first in charge. An element with the id "Sago" is not one.
if (!page.Sago?.load) page.Sago = { mountChatWidget, load };
defineElement(page.Sago.mountChatWidget);
selfMount(tag, page.Sago);
