import js from "@eslint/js";
import globals from "globals";

export default [
  { ignores: ["build*/", "JSON-Schema-Test-Suite/", ".cache/", "results/"] },
  js.configs.recommended,
  {
    languageOptions: { globals: globals.node },
    rules: { eqeqeq: "error", "no-var": "error", "prefer-const": "error" },
  },
  { files: ["bench/dashboard/page/**", "bench/test/dashboard.test.js"], languageOptions: { globals: globals.browser } },
];
