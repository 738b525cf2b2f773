// The page's side of a widget, as the wasm sees it. No method here may throw.
import { toConversation } from "../client/convert.js";
import { copy } from "../clipboard.js";
import { type AgeUnit, age } from "../labels/age.js";
import { size } from "../labels/size.js";
import { element, guarded, styleSheet } from "../loader/dom.js";
import { Announcer } from "./announcer.js";
import type { Mount } from "./attach.js";
import { emptySlot, fillSlot, type Reply } from "./custom-calls.js";
import type { Kept, Memory } from "./memory.js";
import { allowsMotion, grow } from "./placement.js";
import { stamp } from "./time.js";
import { warmUp } from "./warm-up.js";

/** Those of the lazy parts, by their text. */
const sheets = new Map<string, CSSStyleSheet>();

export class Host {
  /** Other tabs, and other widgets of this page. */
  readonly tabs = new BroadcastChannel("sago");
  readonly announcer = new Announcer();
  hasStarted = false;
  /** A message waits for the form collectors, so that the agent is offered them. */
  awaitsForms = false;
  onThreadLeft: (() => void) | undefined;
  /** Submits a form collector again. `attachCollectors` sets it. */
  retryForm: ((name: string) => void) | undefined;
  readonly #mount: Mount;
  readonly #memory: Memory;
  /** The last argument of `remember`. Before the start, the state of the chat that this one replaces. */
  #state: Kept | undefined;

  constructor(mount: Mount, memory: Memory, previousState: Kept | undefined) {
    this.#state = previousState;
    this.#mount = mount;
    this.#memory = memory;
  }

  label(key: string): string {
    const { successMessage, successUrlLabel } = this.#mount.options.toolCallForm ?? {};
    if (key === "ticket.ticketSubmitted" && successMessage) return successMessage;
    if (key === "ticket.findTicketHere" && successUrlLabel) return successUrlLabel;
    return this.#mount.labels.get(key);
  }

  age(unit: AgeUnit, count: number): string {
    return age(this.#mount.labels, unit, count);
  }

  size(bytes: number): string {
    return size(this.#mount.labels.language, bytes);
  }

  /** Calls the option at a dotted path, such as `toolCallForm.onError`. Gives whether there is one. */
  notify(path: string, argument: unknown): boolean {
    const step = (options: unknown, name: string) => (options as Record<string, unknown> | undefined)?.[name];
    const callback = path.split(".").reduce(step, this.#mount.options);
    if (typeof callback === "function" && !this.#mount.signal.aborted) guarded(() => callback(argument));
    return typeof callback === "function";
  }

  /** A slot of the frame, or its `stage`, `input` or `panel`. */
  node(name: string): HTMLElement {
    const { frame } = this.#mount;
    return Reflect.get(frame.slots, name) ?? Reflect.get(frame, name);
  }

  get draft(): string {
    return this.#mount.frame.draft;
  }

  set draft(text: string) {
    this.#mount.frame.draft = text;
  }

  /** Tells the style sheets which screen is on, and shows or hides the text area. */
  reflect(screen: string, hasComposer: boolean): void {
    const { root, shadow, box, panel, composer, title } = this.#mount.frame;
    const hadFocus = composer.contains(shadow.activeElement) || shadow.activeElement === panel;
    const isChange = box.hidden === hasComposer;
    root.dataset.screen = screen;
    // The home screen has the page's title in large.
    title.classList.toggle("sg-repeated", screen === "home" && this.#mount.options.title !== undefined);
    title.textContent = this.label(screen === "history" ? screen : "title");
    box.hidden = !hasComposer;
    if (hadFocus && isChange) this.#mount.panel.focus();
  }

  /** Call it when the focused control is about to go. Focus that is elsewhere on the page stays there. */
  keepFocus(): void {
    const { frame, panel } = this.#mount;
    const focused = frame.shadow.activeElement;
    if (focused !== frame.input && frame.panel.contains(focused)) panel.focus();
  }

  allowsMotion(): boolean {
    return allowsMotion();
  }

  /** Lets an inline card fill a phone's screen. */
  grow(): void {
    grow(this.#mount);
  }

  /** An answer is whole. It has no element if another screen is on. */
  announce(answer: Element | undefined): void {
    const { frame, panel } = this.#mount;
    frame.root.toggleAttribute("data-unread", !panel.isOpen);
    if (answer) this.announcer.announce(answer);
  }

  isTranslated(): boolean {
    return !!this.#mount.labels.language;
  }

  announceText(text: string): void {
    this.announcer.announce(element("p", "", {}, text));
  }

  /** Takes the English texts of a lazy part. */
  addLabels(json: string): void {
    Object.assign(this.#mount.labels.english, JSON.parse(json));
  }

  /** Adds a style sheet, once, beneath the page's own `css`. */
  adopt(css: string): void {
    const { adoptedStyleSheets: adopted } = this.#mount.frame.shadow;
    const sheet = sheets.get(css) ?? styleSheet(css);
    sheets.set(css, sheet);
    if (!adopted.includes(sheet)) adopted.splice(-1, 0, sheet);
  }

  stamp(place: Element, at: string | number): void {
    stamp(place.appendChild(document.createElement("time")), new Date(at), this.#mount.labels.language);
  }

  copyAnswer({ currentTarget }: MouseEvent, text: string): void {
    const button = currentTarget as HTMLElement;
    const shown = button.closest(".ago-message")?.querySelector(".ago-message__content");
    copy(button, text, shown ?? button, this.label("copyAnswer"), this.label("copied"));
  }

  /** The image that a click asks to see. One in a link of the answer's own, or a click for a new tab, is left alone. */
  imageToView(click: MouseEvent): Element | undefined {
    const hit = (click.target as Element).closest(".ago-message__image, .ago-message__content img:not(a *)");
    if (!hit || click.ctrlKey || click.metaKey || click.shiftKey) return undefined;
    click.preventDefault();
    return hit.querySelector("img") ?? hit;
  }

  /** Has the page draw a call. Gives whether it did. */
  fillSlot(slot: HTMLSlotElement, call: unknown, reply: Reply): boolean {
    return fillSlot(this.#mount, slot, call, reply);
  }

  emptySlot(slot: HTMLSlotElement): void {
    emptySlot(slot);
  }

  frameUrl(): string {
    return new URL("./frame.html", import.meta.url).href;
  }

  get unsentReply(): unknown {
    return this.#memory.unsentReply;
  }

  set unsentReply(unsentReply: unknown) {
    // A form that has been sent is no longer being filled in.
    this.#memory.keep(unsentReply ? { unsentReply, ticket: undefined } : { unsentReply });
  }

  /** What the visitor has put into the ticket form of `call`, on this page or an earlier one. */
  enteredIn(call: string): Record<string, string> {
    const { ticket } = this.#memory;
    return ticket?.call === call ? ticket.entered : {};
  }

  keepEntered(call: string, field: string, value: string): void {
    this.#memory.keep({ ticket: { call, entered: { ...this.enteredIn(call), [field]: value } } });
  }

  storedOwner(): string | undefined {
    return this.#state?.owner ?? this.#memory.owner;
  }

  /** Gives what the last page stored, and puts its draft ahead of anything typed since. */
  recall(): Kept {
    if (this.#state) this.#memory.keep(this.#state);
    const state = this.#state ?? this.#memory.recall();
    this.hasStarted = true;
    warmUp(this.#mount.frame.stage, this.#mount.labels.language);
    const { setAside } = this.#mount.frame;
    if (state.draft || setAside) this.draft = [state.draft, setAside + this.draft].filter(Boolean).join("\n");
    return state;
  }

  /** The state for a chat that replaces this one. The draft is not part of it: the loader copies that. */
  exportState(): Kept | undefined {
    const { ticket, unsentReply } = this.#memory;
    return this.#state && { ...this.#state, thread: this.#state.questionsIn, ticket, unsentReply };
  }

  remember(state: Kept): void {
    this.#state = state;
    const { ticket } = this.#memory;
    const isOfThread = `${ticket?.call}`.startsWith(`${state.questionsIn}/`);
    this.#memory.keep({ ...state, draft: this.draft, ticket: isOfThread ? ticket : undefined });
  }

  recordThread(id: string, lastMessageAt: number): void {
    this.#memory.recordThread(id, lastMessageAt);
    if (!id) this.onThreadLeft?.();
  }

  forget(): void {
    this.#state = undefined;
    this.#memory.forget();
    this.announcer.clear();
  }

  tellTabs(thread: string, news: string): void {
    if (!this.#mount.signal.aborted) this.tabs.postMessage({ thread, news });
  }

  setThreads(threads: unknown[]): void {
    this.#mount.threads.length = 0;
    for (const thread of threads) this.#mount.threads.push(toConversation(thread));
  }
}
