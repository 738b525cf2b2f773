import fs from "node:fs";

export const hostPage = (name) => fs.readFileSync(new URL(`pages/${name}.html`, import.meta.url), "utf8");
