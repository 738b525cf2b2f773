const COPIED_MS = 2000;

/** Copies `text`, and has `button` say so for a moment. `shown` is where the text stands. */
export async function copy(button: HTMLElement, text: string, shown: Node, label: string, copiedLabel: string) {
  const show = (copied: boolean) => {
    button.title = button.ariaLabel = copied ? copiedLabel : label;
    button.toggleAttribute("data-copied", copied);
  };
  try {
    await navigator.clipboard.writeText(text);
    show(true);
    setTimeout(show, COPIED_MS, false);
  } catch {
    // Plain HTTP and some frames have no clipboard. The visitor can still copy by hand.
    getSelection()?.selectAllChildren(shown);
  }
}
