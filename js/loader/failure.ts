// What a visitor sees when the wasm cannot run. It needs none.
import type { Labels } from "../labels/lookup.js";
import { button, element } from "./dom.js";
import type { Frame } from "./frame.js";

export function showFailure(
  frame: Frame,
  labels: Labels,
  label: string,
  contactUrl: string | undefined,
  retry?: () => void,
): void {
  const text = element("p", "sg-failure__text", {}, labels.get(label));
  const again = retry && button("sg-button", labels.get("tryAgain"));
  const link = contactUrl && element("a", "sg-button", { href: contactUrl, target: "_blank" });
  if (again) again.onclick = retry;
  if (link) link.textContent = labels.get("contact");
  frame.stage.replaceChildren(element("div", "ago-chat-widget__failure", { role: "alert" }, text, again, link));
  frame.send.ariaBusy = null;
}
