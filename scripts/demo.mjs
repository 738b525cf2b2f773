// Builds the demo's scripts, styles and shop pages. Trunk itself writes index.html.
import fs from "node:fs";
import path from "node:path";
import { build } from "esbuild";

/** The shop is one page, stored at each of its addresses so that any of them can be reloaded. */
const SHOP_PAGES = ["home", "catalogue", "order"];

/** @param {string} dist */
export async function buildDemo(dist) {
  const outdir = path.join(dist, "demo");
  const entryPoints = ["playground", "shop"].flatMap((out) => [
    { in: `demo/${out}/main.ts`, out },
    { in: `demo/${out}/style.css`, out },
  ]);
  // Left readable, as an example for whoever opens the page's source.
  await build({ entryPoints, outdir, bundle: true, format: "esm", target: "es2022", logLevel: "warning" });
  fs.cpSync("demo/icon.svg", path.join(outdir, "icon.svg"));
  for (const name of SHOP_PAGES) fs.cpSync("demo/shop/page.html", path.join(outdir, "shop", `${name}.html`));
}
