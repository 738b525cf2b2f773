// frame.html: shows a third party's contact form, and tells the widget how its submission stands.
// src/components/tool_call/ticket/embed.rs is the other end of the channel.
import EMBEDDED_CSS from "../../style/embedded.css";
import { fieldsOf, keepFilled, type Pair } from "./fields.js";
import { HUBSPOT_FORM, watchHubSpot } from "./hubspot.js";
import { isOwnFrame, ResponseFrame } from "./response.js";

interface Order {
  html: string;
  title: string;
  values: Record<string, string>;
}

function show({ html, title, values }: Order, port: MessagePort): void {
  const tell = (type: string, fields?: Pair[]) => port.postMessage({ type, fields });
  // Only the parser runs a snippet's scripts in their order. This also drops every listener so far.
  document.open();
  document.write(`<!doctype html><meta charset="utf-8"><style>${EMBEDDED_CSS}</style><body dir="auto">`);
  addEventListener("DOMContentLoaded", () => tell("shown"));
  addEventListener("message", ({ source, data }) => {
    if (data?.type === "sago:submitted" && isOwnFrame(source as Window | null)) tell("submitted");
  });
  watchHubSpot(tell);
  keepFilled(values);
  const root = document.documentElement;
  new ResizeObserver(() => port.postMessage({ type: "resized", height: root.offsetHeight })).observe(root);

  const response = new ResponseFrame(title, () => tell("responded"));
  // The widget's only message asks for the form again.
  port.onmessage = () => response.reset();
  // A submit event proves nothing: a later listener may cancel it, and the receiver may fail.
  function beginSubmit(form: HTMLFormElement, submitter?: HTMLElement | null): void {
    if (!form.matches(HUBSPOT_FORM)) response.capture(form, submitter);
    tell("submitting", fieldsOf(form));
  }
  addEventListener("submit", ({ target, submitter }) => beginSubmit(target as HTMLFormElement, submitter), true);
  // `submit()` raises no event.
  const { submit } = HTMLFormElement.prototype;
  HTMLFormElement.prototype.submit = function () {
    beginSubmit(this);
    submit.call(this);
  };

  document.write(html);
  document.close();
}

// Outside a sandbox, markup that anyone can post here would run with the origin that serves Sago.
if (origin === "null" && parent !== window) {
  addEventListener("message", ({ source, data, ports: [port] }) => {
    if (source === parent && port) show(data, port);
  });
}
