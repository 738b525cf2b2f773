// Names of hashed files, relative to the scripts. scripts/bundle.mjs defines them.
declare const WASM_FILE: string;
declare const SANITIZE_WASM_FILE: string;
declare const RUNTIME_FILE: string;
declare const LANGUAGES_FILE: string;
declare const EXPORTS_FILE: string;
declare const ENTITIES_FILE: string;
declare const COMMON_ENTITIES: string[];

// scripts/bundle.mjs turns a style sheet into its minified text.
declare module "*.css" {
  const css: string;
  export default css;
}

// scripts/bundle.mjs writes this module.
declare module "embedded-files" {
  const files: import("./embedded-files.js").EmbeddedFiles<string>;
  export default files;
}
