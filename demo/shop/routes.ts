// The shop's pages, and a router that moves between them with no page load.
import type { NavigationRoute } from "../../js/module.js";
import { find } from "../page.js";

const DESCRIPTIONS = {
  home: "The front of the shop.",
  catalogue: "Everything for sale: pieces such as mugs, bowls, vases and jugs, by glaze or price.",
  order: "A form to buy with.",
};

export type PageName = keyof typeof DESCRIPTIONS;

export const ROUTES: NavigationRoute[] = Object.entries(DESCRIPTIONS).map(([name, description]) => ({
  name,
  description,
  path: new URL(`${name}.html`, location.href).pathname,
}));

export const currentPage = () => (ROUTES.find(({ path }) => path === location.pathname)?.name ?? "home") as PageName;

/** Fires `change` once another page is on screen. */
export const router = new EventTarget();

export function navigate(path: string): void {
  if (path !== location.pathname) history.pushState(null, "", path);
  show();
}

function show(): void {
  for (const { name } of ROUTES) {
    find(`#${name}`).hidden = name !== currentPage();
    find(`nav [href="${name}.html"]`).ariaCurrent = name === currentPage() ? "page" : null;
  }
  find(".shop").scrollTo(0, 0);
  router.dispatchEvent(new Event("change"));
}

for (const link of document.querySelectorAll<HTMLAnchorElement>("nav a")) {
  link.onclick = (event) => {
    if (event.ctrlKey || event.metaKey || event.shiftKey) return;
    event.preventDefault();
    navigate(link.pathname);
  };
}
addEventListener("popstate", show);
show();
