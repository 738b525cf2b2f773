// An invisible element in the shadow root, which reports how the page affects the widget's host element.

const TAG = "sago-probe";

export interface Probe extends HTMLElement {
  /** Called when the host is attached, detached or moved. Each of these removes its popovers from the top layer. */
  onConnectionChange?(): void;
}

export function createProbe(): Probe {
  if (!customElements.get(TAG)) {
    class ProbeElement extends HTMLElement {
      connectedCallback(this: Probe) {
        this.onConnectionChange?.();
      }

      disconnectedCallback(this: Probe) {
        this.onConnectionChange?.();
      }
    }
    customElements.define(TAG, ProbeElement);
  }
  return document.createElement(TAG);
}

/** Adds `element` to the top layer, where no transform or z-index of the page applies, or removes it. */
export function setTopLayer(element: HTMLElement, isInTopLayer: boolean): void {
  element.popover = isInTopLayer ? "manual" : null;
  if (isInTopLayer && element.isConnected) element.togglePopover(true);
}

/**
 * Keeps `root` in the top layer while an ancestor is the containing block of fixed elements.
 * Otherwise `root` stays out of it, so that the page's `z-index` values apply. Returns a function that checks again.
 */
export function pinToViewport(root: HTMLElement, probe: Probe, signal: AbortSignal): () => void {
  const update = () => {
    // The probe is fixed with `inset: 0`, so it fills its containing block, which in the top layer is the viewport.
    const measureProbe = (isInTopLayer: boolean) => {
      setTopLayer(probe, isInTopLayer);
      return JSON.stringify(probe.getBoundingClientRect());
    };
    setTopLayer(root, measureProbe(true) !== measureProbe(false));
  };
  // A containing block with the viewport's size is noticed when it scrolls.
  for (const observer of [new ResizeObserver(update), new IntersectionObserver(update, { threshold: 0.99 })]) {
    observer.observe(probe);
    signal.addEventListener("abort", () => observer.disconnect());
  }
  return update;
}
