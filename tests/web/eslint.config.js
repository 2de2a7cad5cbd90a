import js from "@eslint/js";
import globals from "globals";

const MARKUP = ["innerHTML", "outerHTML", "insertAdjacentHTML", "setHTMLUnsafe"];

export default [
  { ignores: ["**/client/messages.js"] }, // generated
  js.configs.recommended,
  {
    languageOptions: { ecmaVersion: 2022, sourceType: "module", globals: globals.browser },
    rules: {
      eqeqeq: "error",
      "max-lines": ["error", 400],
      "no-console": "error",
      "no-eval": "error",
      "no-implied-eval": "error",
      "no-restricted-globals": ["error", "event", "name", "status", "close", "open", "top", "length"],
      "no-restricted-properties": [
        "error",
        ...MARKUP.map((property) => ({ property, message: "Names and chat are text: draw with h()." })),
        { object: "Math", property: "random", message: "Use randomBytes()." },
      ],
      "no-var": "error",
      "prefer-const": "error",
    },
  },
];
