// Adds the URLs of pasted links to their labels.
// Trusted Types blocks every HTML parser of the browser, so the clipboard's HTML is tokenized here.

/** A comment, an element with no visible text, a tag, a character reference, or a word. */
const TOKENS = /<!--.*?-->|<(style|script|title)\b.*?<\/\1\s*>|<(?:"[^"]*"|'[^']*'|[^"'<>])*>|&#?\w+;|&?[^\s<&]*/gis;
const HREF = /^<a\s(?:"[^"]*"|'[^']*'|[^"'])*?\b(?<!-)href\s*=\s*(?:"([^"]*)"|'([^']*)'|([^\s>]+))/i;
/** The most text that `text/plain` may have between two words of the HTML, such as indentation or a list marker. */
const MAX_GAP_LENGTH = 200;

function getHttpUrl(tag: string): string | undefined {
  const href = HREF.exec(tag)?.slice(1).join("").trim();
  const url = href?.replace(/&(amp|#38|#x26);/gi, "&").replace(/&(apos|#39|#x27);/gi, "'");
  return url && /^https?:\/\//i.test(url) ? url.replace(/[\s<>]/g, encodeURIComponent) : undefined;
}

/** Returns the index in `text` after `token`, searching from `index`, or `index` if it is not found. */
function skipToken(text: string, index: number, token: string): number {
  const candidate = text.slice(index, index + MAX_GAP_LENGTH + token.length);
  if (/^&(nbsp|#160|#xa0|#32);$/i.test(token)) return index;
  // Any other character reference stands for the next character.
  if (/^&#?\w+;$/.test(token)) return index + (/^\s*\S/u.exec(candidate)?.[0].length ?? 0);
  // The plain text reflects `text-transform`.
  const offset = candidate.toLowerCase().indexOf(token.toLowerCase());
  return offset < 0 ? index : index + offset + token.length;
}

/** Returns `text` with the URL of each link of `html` after its label, unless `text` already has that URL. */
function insertLinkUrls(text: string, html: string): string {
  const visibleUrls = new Set(text.match(/https?:\/\/\S+/gi)?.map((url) => url.replace(/[/.,;)]+$/, "")));
  let result = "";
  let copiedLength = 0;
  let index = 0;
  let link: { url: string; startIndex: number } | undefined;
  for (const [token] of html.matchAll(TOKENS)) {
    if (!token.startsWith("<")) index = token ? skipToken(text, index, token) : index;
    else if (/^<\/a\s*>/i.test(token) && link) {
      if (index > link.startIndex && !visibleUrls.has(link.url.replace(/[/.,;)]+$/, ""))) {
        result += `${text.slice(copiedLength, index)} (${link.url})`;
        copiedLength = index;
      }
      link = undefined;
    } else {
      const url = getHttpUrl(token);
      if (url) link = { url, startIndex: index };
    }
  }
  return result + text.slice(copiedLength);
}

export function preservePastedLinks(input: HTMLTextAreaElement): void {
  input.addEventListener("paste", (event) => {
    const text = event.clipboardData?.getData("text/plain") ?? "";
    const textWithUrls = insertLinkUrls(text, event.clipboardData?.getData("text/html") ?? "");
    // Unlike `setRangeText`, this command can be undone.
    if (textWithUrls !== text && document.execCommand("insertText", false, textWithUrls)) event.preventDefault();
  });
}
