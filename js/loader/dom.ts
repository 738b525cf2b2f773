// Builds elements without markup, which Trusted Types would refuse.

type Attributes = Record<string, string | undefined>;

/** Each of `names` is both a class and a `::part()`. */
export function element<Tag extends keyof HTMLElementTagNameMap>(
  tag: Tag,
  names: string,
  attributes: Attributes = {},
  ...children: (Node | string | false | undefined)[]
): HTMLElementTagNameMap[Tag] {
  const node = document.createElement(tag);
  setAttributes(node, { class: names, part: names, ...attributes });
  for (const child of children) if (child) node.append(child);
  return node;
}

/** `undefined` removes an attribute. */
export function setAttributes(node: Element, attributes: Attributes): void {
  for (const [name, value] of Object.entries(attributes)) {
    if (value === undefined) node.removeAttribute(name);
    else node.setAttribute(name, value);
  }
}

export function button(names: string, content?: Node | string): HTMLButtonElement {
  return element("button", names, { type: "button" }, content);
}

export function icon(outline: string): SVGElement {
  const create = (tag: string) => document.createElementNS("http://www.w3.org/2000/svg", tag);
  const [svg, path] = [create("svg"), create("path")];
  setAttributes(svg, { viewBox: "0 0 24 24", "aria-hidden": "true" });
  path.setAttribute("d", outline);
  svg.append(path);
  return svg;
}

export const CLOSE = "M6 6l12 12M18 6 6 18";

/** Unlike `<style>`, a constructed sheet needs nothing of the page's `style-src`. */
export function styleSheet(css: string): CSSStyleSheet {
  const sheet = new CSSStyleSheet();
  sheet.replaceSync(css);
  return sheet;
}

/** Runs a callback of the page's. Its faults are the page's to see, and never stop the widget. */
export function guarded<Result>(callback: () => Result): Result | undefined {
  try {
    return callback();
  } catch (error) {
    reportError(error);
  }
}
