// What a running widget hears from outside its views: typing, the page, a sign-out, other tabs, and a crash.
import type { Widget } from "#glue/sago.js";
import type { AgoClient } from "../client/client.js";
import { crash, crashListeners } from "../crash.js";
import type { Mount } from "./attach.js";
import type { Host } from "./host.js";
import type { Memory } from "./memory.js";

export function listenToPage(
  { frame, signal }: Mount,
  client: AgoClient,
  host: Host,
  memory: Memory,
  widget: Widget,
): void {
  const typed = () => {
    // This needs no wasm, so a draft is stored even after a crash. It waits for the stored one to be read.
    if (host.hasStarted) memory.keep({ draft: frame.draft });
    if (!crash) widget.typed();
  };
  // An AG-UI thread lives in storage, where another tab's write may show only after its news has come.
  const hearStorage = ({ key }: StorageEvent) => {
    const thread = client.internals().host.agUi.threadAt(key);
    if (thread && !crash) widget.hearTab(thread, "changed");
  };
  const dropEarlyDraft = () => {
    frame.setAside = "";
  };
  const { signOuts } = client.internals().host;
  signOuts.add(dropEarlyDraft);
  frame.input.addEventListener("input", typed, { signal });
  addEventListener("pagehide", () => crash ?? widget.remember(), { signal });
  addEventListener("online", () => crash ?? widget.catchUp(), { signal });
  addEventListener("storage", hearStorage, { signal });
  host.tabs.onmessage = ({ data }) => crash ?? widget.hearTab(`${data?.thread}`, `${data?.news}`);
  signal.addEventListener("abort", () => {
    signOuts.delete(dropEarlyDraft);
    host.announcer.clear();
    host.tabs.close();
  });
}

/** After a crash, all that is left is the message and the text area. No button leads into the wasm. */
export function reportCrashes({ frame, signal, onCrash }: Mount, memory: Memory): void {
  const report = (error: Error) => {
    for (const slot of Object.values(frame.slots)) slot.remove();
    frame.box.hidden = false;
    frame.root.dataset.screen = "chat";
    onCrash(error, memory.isStored() ? "crashed" : "crashedUnsaved");
  };
  crashListeners.add(report);
  signal.addEventListener("abort", () => crashListeners.delete(report));
}
