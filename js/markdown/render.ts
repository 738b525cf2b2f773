import { drawMarkdown } from "#glue/sago.js";

export interface RenderMarkdownOptions {
  /** The only origins that images load from. Other images show their alt text. */
  imageOrigins?: string[];
}

/** Turns Markdown into elements. HTML in it shows as text. */
export function renderMarkdown(source: string, options: RenderMarkdownOptions = {}): DocumentFragment {
  const root = document.createElement("div");
  drawMarkdown(root, String(source ?? ""), options.imageOrigins ?? []);
  const children = document.createRange();
  children.selectNodeContents(root);
  return children.extractContents();
}
