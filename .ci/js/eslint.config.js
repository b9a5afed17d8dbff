// Patterns start at the repository's root, where scripts/lint runs ESLint.
import js from '@eslint/js';
import globals from 'globals';

const globalName = `[id.name=/^(${Object.keys(globals.browser).join('|')})$/]`;
const topLevel = ':matches(Program, Program > ExportNamedDeclaration)';
const message = "Modules are joined into one scope, where this name would hide the browser's own from all of them.";

export default [
  { ignores: ['**/node_modules/', '**/dist/', 'output/'] },
  js.configs.recommended,
  {
    languageOptions: { globals: globals.browser },
    rules: {
      eqeqeq: ['error', 'always', { null: 'ignore' }],
      'no-eval': 'error',
      'no-implied-eval': 'error',
      'no-new-func': 'error',
      'no-throw-literal': 'error',
      'no-var': 'error',
      'prefer-const': 'error',
    },
  },
  // tsc checks the names in source files, and knows the globals that a .d.ts declares.
  { files: ['**/*.js'], ignores: ['.ci/**', 'e2e/**', '**/testdata/**'], rules: { 'no-undef': 'off' } },
  {
    files: ['cdpx/js/**/*.js'],
    rules: {
      'no-restricted-syntax': [
        'error',
        { selector: `${topLevel} > :matches(FunctionDeclaration, ClassDeclaration)${globalName}`, message },
        { selector: `${topLevel} > VariableDeclaration > VariableDeclarator${globalName}`, message },
      ],
    },
  },
  { files: ['**/*.jsx'], languageOptions: { parserOptions: { ecmaFeatures: { jsx: true } } } },
  { files: ['.ci/**', '**/*.mjs'], languageOptions: { globals: globals.node } },
  { files: ['**/testdata/page.js'], languageOptions: { sourceType: 'script' } },
];
