// `renderToolCall`. The page's element stays in the page's own tree, where its CSS reaches, and shows through a slot.
import * as check from "../client/check.js";
import { fromWire } from "../client/convert.js";
import type { ToolCallData } from "../client/types.js";
import { guarded } from "../loader/dom.js";
import type { ToolCallActions } from "../loader/options.js";
import type { Mount } from "./attach.js";

export type Reply = (answer: boolean | object) => Promise<void>;

const drawn = new WeakMap<HTMLSlotElement, Element>();
let slots = 0;

export function fillSlot({ options, frame }: Mount, slot: HTMLSlotElement, wireCall: unknown, reply: Reply): boolean {
  const call = fromWire<ToolCallData>(wireCall);
  const actions: ToolCallActions = {
    submit: async (formData) => reply(check.object(formData, "formData")),
    confirm: () => reply(true),
    reject: () => reply(false),
  };
  const isFilled = guarded(() => {
    const element = options.renderToolCall?.[call.toolName]?.(call, actions);
    if (element == null) return false;
    check.check(
      element.nodeType === document.ELEMENT_NODE,
      `renderToolCall.${call.toolName}()`,
      "an element or nothing",
    );
    if (element === drawn.get(slot) && element.slot === slot.name) return true;
    emptySlot(slot);
    element.slot = slot.name ||= `sago-call-${++slots}`;
    frame.host.append(element);
    drawn.set(slot, element);
    return true;
  });
  if (!isFilled) emptySlot(slot);
  return !!isFilled;
}

export function emptySlot(slot: HTMLSlotElement): void {
  const element = drawn.get(slot);
  drawn.delete(slot);
  // The page may have given it to another call since.
  if (element?.slot === slot.name) element.remove();
}
