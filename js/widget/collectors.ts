// The `forms` option, and the notices and callbacks of every collector on the widget's client.
import { loadExtras, type Widget } from "#glue/sago.js";
import type { AgoClient } from "../client/client.js";
import { describe } from "../client/errors.js";
import type { AgoClientEvents } from "../client/event-types.js";
import type { CreateFormCollectorOptions, FormCollector } from "../client/form-types.js";
import type { Conversation } from "../client/types.js";
import { guarded } from "../loader/dom.js";
import type { WidgetForm } from "../loader/options.js";
import type { Mount } from "./attach.js";
import type { Host } from "./host.js";

/** After this long, messages go without the forms that are still loading. */
const PATIENCE_MS = 5000;

function noticeFor(result: unknown, { options, labels }: Mount): string {
  const given = options.formSubmittedMessage;
  type Nested = { message?: unknown; result?: Nested } | null | undefined;
  const outer = result as Nested;
  const own = typeof given === "function" && guarded(() => given(result));
  const candidates = [own, outer, outer?.message, outer?.result, outer?.result?.message, given];
  return candidates.find((text): text is string => typeof text === "string" && !!text) ?? labels.get("formSubmitted");
}

export function attachCollectors(mount: Mount, client: AgoClient, host: Host, widget: Widget): void {
  const { signal } = mount;
  const collectors: FormCollector[] = [];
  let thread: Conversation | undefined;

  function listen<Name extends keyof AgoClientEvents>(name: Name, handler: (event: AgoClientEvents[Name]) => void) {
    client.on(name, handler);
    signal.addEventListener("abort", () => client.off(name, handler));
  }

  async function install(form: WidgetForm): Promise<void> {
    try {
      const [{ createFormCollector, loadFormCollector }] = await Promise.all([import("../api.js"), loadExtras()]);
      const collector = form.schema
        ? createFormCollector(form as CreateFormCollectorOptions)
        : await loadFormCollector(client, form);
      if (signal.aborted) return;
      signal.addEventListener("abort", collector.install(client));
      collectors.push(collector);
      // The thread may have loaded first.
      if (thread) collector.hydrate(thread.messages?.flatMap((message) => message.toolCalls ?? []) ?? []);
    } catch (error) {
      const isHeard = host.notify("onFormError", { name: form?.name, values: {}, error: describe(error) });
      if (!isHeard && !signal.aborted) console.error(error);
    }
  }

  /** The collector named `name`, unless it has since been removed or lost a required value. */
  function findRetryable(name: string) {
    const collector = client.internals().host.forms.get(name);
    return collector?.getStatus().complete ? collector : undefined;
  }

  function showFailure(name: string): void {
    widget.addNotice(name, findRetryable(name) ? "retryable" : "failed", mount.labels.get("formFailed"));
  }

  host.retryForm = (name) => {
    const collector = findRetryable(name);
    if (!collector) return showFailure(name);
    widget.addNotice(name, "retrying", mount.labels.get("formSending"));
    collector.submit();
  };
  listen("form:error", (failure) => {
    if (signal.aborted) return;
    showFailure(failure.name);
    host.notify("onFormError", failure);
  });
  listen("form:submitted", (submission) => {
    const notice = noticeFor(submission.result, mount);
    if (signal.aborted) return;
    widget.addNotice(submission.name, "submitted", notice);
    host.announceText(notice);
    host.notify("onFormSubmitted", submission);
  });

  const forms = mount.options.forms ?? [];
  if (!forms.length) return;
  listen("conversation:loaded", (loaded) => {
    thread = loaded;
  });
  // What was said in one conversation is not offered to the next.
  host.onThreadLeft = () => {
    thread = undefined;
    for (const collector of collectors) collector.reset();
  };
  const proceed = () => {
    clearTimeout(patience);
    host.awaitsForms = false;
    if (!signal.aborted) widget.formsInstalled();
  };
  const patience = setTimeout(proceed, PATIENCE_MS);
  host.awaitsForms = true;
  Promise.all(forms.map(install)).then(proceed);
}
