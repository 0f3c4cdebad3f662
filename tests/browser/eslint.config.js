import js from "@eslint/js";
import globals from "globals";

export default [
  { ignores: ["**/test-results/"] },
  js.configs.recommended,
  { files: ["**/*.{js,mjs}"], languageOptions: { globals: { ...globals.browser, ...globals.worker, ...globals.serviceworker, ...globals.node } } },
];
