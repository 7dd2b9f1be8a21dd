import js from "@eslint/js";

export default [
    js.configs.recommended,
    {
        files: ["**/*.js"],
        // The files are joined into one script. TypeScript checks the names that they share.
        languageOptions: { sourceType: "script" },
        rules: { "no-undef": "off", "no-unused-vars": ["error", { vars: "local" }], eqeqeq: "error" },
    },
];
