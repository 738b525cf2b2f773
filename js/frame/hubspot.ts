// A HubSpot form is sent by script, and says in one of three ways that it has arrived.
import type { Pair } from "./fields.js";
import { isOwnFrame } from "./response.js";

export const HUBSPOT_FORM = ".hs-form, .hsfc-Form, [id^=hsForm]";

type Tell = (type: "submitting" | "submitted", fields?: Pair[]) => void;
type Callback = (form: unknown, data?: { submissionValues?: object }) => void;
type Forms = { create(options: { onFormSubmitted?: Callback }): unknown };

const pairsOf = (values: object = {}): Pair[] =>
  Object.entries(values).map(([name, value]) => [name, `${value ?? ""}`]);

export function watchHubSpot(tell: Tell): void {
  addEventListener("hs-form-event:on-submission:success", () => tell("submitted"), true);
  addEventListener("message", ({ source, data }) => {
    if (data?.type !== "hsFormCallback" || !isOwnFrame(source as Window | null)) return;
    if (data.eventName === "onFormSubmitted") tell("submitted", pairsOf(data.data?.submissionValues));
    if (data.eventName !== "onFormSubmit") return;
    const listed: { name: string; value: unknown }[] = Array.isArray(data.data) ? data.data : [];
    tell("submitting", pairsOf(Object.fromEntries(listed.map(({ name, value }) => [name, value]))));
  });

  // A script's `load` comes before the next script, which is the one that creates the form.
  const hooked = new WeakSet<Forms>();
  const hook = () => {
    const forms = (window as { hbspt?: { forms?: Forms } }).hbspt?.forms;
    if (!forms?.create || hooked.has(forms)) return;
    hooked.add(forms);
    const create = forms.create.bind(forms);
    forms.create = (options) =>
      create({
        ...options,
        onFormSubmitted(form, data) {
          tell("submitted", pairsOf(data?.submissionValues));
          options.onFormSubmitted?.(form, data);
        },
      });
  };
  document.addEventListener("load", hook, true);
}
