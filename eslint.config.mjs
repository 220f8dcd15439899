import js from '@eslint/js';
import globals from 'globals';

export default [
  { ignores: ['**/target/', '**/dist/', '**/.next/', '**/*.min.js'] },
  js.configs.recommended,
  {
    // A page script is one function declaration, which the pack calls.
    files: ['{host,plugins,sdk}/**/*.js'],
    languageOptions: { sourceType: 'script', globals: globals.browser },
    rules: { 'no-unused-vars': ['error', { vars: 'local' }] },
  },
  {
    // Tests run in Node, and hand functions and whole apps to the browser.
    files: ['**/*.{mjs,cjs,jsx}', 'tests/**/*.js'],
    languageOptions: {
      globals: { ...globals.node, ...globals.browser },
      parserOptions: { ecmaFeatures: { jsx: true } },
    },
  },
];
