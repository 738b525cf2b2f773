// Whether the panel is open. An inline card is "open" while it fills a phone's screen.
// js/widget/placement.ts adds the finer points once the runtime is here.
import type { Labels } from "../labels/lookup.js";
import { guarded } from "./dom.js";
import { bypassFocusTraps } from "./focus-trap.js";
import { type Frame, isComposing } from "./frame.js";
import { Launcher } from "./launcher.js";
import type { ChatWidgetOptions } from "./options.js";
import { pinToViewport } from "./probe.js";

export class Panel {
  isOpen = false;
  /** Open, and filling a phone's screen. */
  isSheet = false;
  onDraw: (() => void) | undefined;
  /** Called before `onDraw` when the host element has been attached, detached or moved. */
  onConnectionChange: (() => void) | undefined;
  readonly launcher: Launcher | undefined;
  readonly #frame: Frame;
  readonly #options: ChatWidgetOptions;
  readonly #isInline: boolean;
  readonly #phone: MediaQueryList;
  readonly #signal: AbortSignal;
  readonly #onUse: () => void;
  readonly #focusElement: (element: HTMLElement) => void;
  #opener: Element | null | undefined;
  /** Receives the system's close request, such as Back on Android, while the panel is a sheet. */
  #closeWatcher: CloseWatcher | undefined;

  /** `onUse` is called when a visitor opens the panel or looks about to. */
  constructor(frame: Frame, options: ChatWidgetOptions, labels: Labels, signal: AbortSignal, onUse: () => void) {
    const { placement = "inline", mobile } = options;
    const { root } = frame;
    const breakpoint = mobile?.breakpoint ?? (placement === "bubble" ? 450 : 768);
    this.#frame = frame;
    this.#options = options;
    this.#signal = signal;
    this.#onUse = onUse;
    this.#focusElement = bypassFocusTraps(frame);
    this.#isInline = placement === "inline";
    this.#phone = matchMedia(`(max-width:${breakpoint}px),(orientation:landscape) and (max-height:500px)`);
    this.#phone.addEventListener("change", () => (this.#isInline ? this.close() : this.#draw()), { signal });

    if (!this.#isInline) {
      this.isOpen = !!options.defaultOpen;
      if (options.launcher !== false) {
        this.launcher = new Launcher(options, labels, () => this.toggle());
        root.append(this.launcher.button);
      }
    }
    const updatePin = this.#isInline ? undefined : pinToViewport(root, frame.probe, signal);
    frame.probe.onConnectionChange = () => {
      updatePin?.();
      this.onConnectionChange?.();
      this.#draw();
    };
    frame.close.onclick = () => this.close();
    root.addEventListener("pointerover", onUse);
    root.addEventListener("focusin", onUse);
    root.addEventListener("keydown", (event) => this.#closeOnEscape(event));
    this.#draw();
    labels.ready.then(() => this.#draw());
  }

  open(): void {
    const { host, shadow, input } = this.#frame;
    if (this.isOpen || this.#signal.aborted) return;
    if (this.#isInline && !(this.#phone.matches && host.offsetHeight < innerHeight * 0.8)) return;
    this.#opener = shadow.activeElement ?? document.activeElement;
    this.isOpen = true;
    this.#draw();
    // A tap into the text area of a card asks for the keyboard.
    if (this.#opener !== input) this.focus();
    this.#onUse();
    guarded(() => this.#options.onOpen?.());
  }

  close(): void {
    const { shadow, panel } = this.#frame;
    if (!this.isOpen || this.#signal.aborted) return;
    const next = shadow.activeElement && (this.#isInline ? panel : (this.launcher?.button ?? this.#opener));
    this.isOpen = false;
    this.#draw();
    (next as HTMLElement | null)?.focus({ preventScroll: true });
    guarded(() => this.#options.onClose?.());
  }

  /** Takes the open state of the panel that this one replaces. It calls neither `onOpen` nor `onClose`. */
  copyOpenState(previous: Panel): void {
    if (this.#isInline !== previous.#isInline) return;
    this.isOpen = previous.isOpen;
    this.#opener = previous.#opener;
    this.#draw();
  }

  toggle(): void {
    if (this.isOpen) this.close();
    else this.open();
  }

  /** Moves focus to the composer. On a phone that would raise the keyboard, so the panel takes it. */
  focus(): void {
    const { input, panel } = this.#frame;
    this.#focusElement(this.#phone.matches || !input.offsetParent ? panel : input);
  }

  #closeOnEscape(event: KeyboardEvent): void {
    if (event.key !== "Escape" || !this.isOpen || event.defaultPrevented || isComposing(event)) return;
    // In a form's field, Escape may dismiss a list of options or suggestions.
    const ownerSelector = this.isSheet ? "dialog" : "dialog,input,textarea,select";
    if (event.target !== this.#frame.input && (event.target as Element).closest(ownerSelector)) return;
    // The same key press must not close a dialog of the page too.
    event.preventDefault();
    event.stopPropagation();
    this.close();
  }

  #draw(): void {
    const { root, panel } = this.#frame;
    this.isSheet = this.isOpen && this.#phone.matches;
    this.#watchCloseRequests(this.isSheet && panel.isConnected);
    root.toggleAttribute("data-open", this.isOpen);
    root.toggleAttribute("data-sheet", this.isSheet);
    panel.inert = !this.isOpen && !this.#isInline;
    panel.role = this.isSheet || !this.#isInline ? "dialog" : "region";
    this.launcher?.reflect(this.isOpen);
    this.onDraw?.();
  }

  #watchCloseRequests(shouldWatch: boolean): void {
    if (!shouldWatch) {
      this.#closeWatcher?.destroy();
      this.#closeWatcher = undefined;
    } else if (!this.#closeWatcher && "CloseWatcher" in window) {
      this.#closeWatcher = new CloseWatcher({ signal: this.#signal });
      this.#closeWatcher.onclose = () => this.close();
    }
  }
}
