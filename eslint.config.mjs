import js from '@eslint/js';
import globals from 'globals';

export default [
  { ignores: ['**/target/', '**/dist/', '**/.next/', '**/*.min.js'] },
  js.configs.recommended,
  {
    // A page script is one function declaration, which the pack calls.
    files: ['{host,plugins,sdk}/**/*.js'],
    languageOptions: { sourceType: 'script', globals: { ...globals.browser, tabscopeSignal: 'readonly' } },
    rules: { 'no-unused-vars': ['error', { vars: 'local' }], 'no-redeclare': ['error', { builtinGlobals: false }] },
  },
  {
    // The React agent is written as modules, which its pack joins into one script.
    files: ['plugins/react-devtools/src/page/*.js'],
    ignores: ['**/{ask,hook}.js'],
    languageOptions: { sourceType: 'module' },
    rules: { 'no-unused-vars': ['error', { vars: 'all', ignoreRestSiblings: true }] },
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
