// `sago-chat`: the whole API, usable once imported.
//
// It has no top-level await, because Safari before 27 lets a second importer run while that is pending (WebKit bug 242740).
// A static import is the only other way to wait for a download, so the wasm is embedded in a script.

import EMBEDDED_FILES from "embedded-files";
import { convertFiles, decodeBytes } from "./embedded-files.js";
import { defineElement } from "./loader/element.js";
import { startFromEmbeddedFiles } from "./runtime.js";
import { mountChatWidget } from "./widget-exports.js";

export * from "./api.js";
export * from "./widget-exports.js";

startFromEmbeddedFiles(convertFiles(EMBEDDED_FILES, decodeBytes));
defineElement(mountChatWidget);
