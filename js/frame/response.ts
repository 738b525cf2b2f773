// The nested frame that a form posts into. The page's `frame-src` would block frame.html itself from
// navigating to the receiver. The response is cross-origin: the visitor can read it, but no script can.

const FRAME_NAME = "sago-response";

/** Whether `source` is this window or a frame nested in it. */
export function isOwnFrame(source: Window | null): boolean {
  return source === window || (!!source?.parent && source.parent !== source && isOwnFrame(source.parent));
}

export class ResponseFrame {
  readonly #frame = document.createElement("iframe");
  readonly #onResponse: () => void;

  constructor(title: string, onResponse: () => void) {
    Object.assign(this.#frame, { name: FRAME_NAME, title });
    this.#onResponse = onResponse;
    this.reset();
  }

  /** Targets `form` at the frame, which replaces the form on screen once a response has loaded. */
  capture(form: HTMLFormElement, submitter?: HTMLElement | null): void {
    form.setAttribute("target", FRAME_NAME);
    submitter?.removeAttribute("formtarget");
    this.#frame.onload = () => {
      document.documentElement.toggleAttribute("data-responded", true);
      this.#onResponse();
    };
  }

  /** Discards any response and shows the form, with all its values. */
  reset(): void {
    this.#frame.onload = null;
    // Insertion loads a blank document. The frame stays outside the body, which the form's scripts may replace.
    document.documentElement.append(this.#frame);
    document.documentElement.removeAttribute("data-responded");
  }
}
