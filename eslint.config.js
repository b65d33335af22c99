import js from '@eslint/js';
import svelte from 'eslint-plugin-svelte';
import { defineConfig } from 'eslint/config';
import globals from 'globals';
import ts from 'typescript-eslint';

const TESTS = ['**/*.test.ts', '**/testing/**'];

/** Forbids imports from the other layers; docs/architecture.md has the reasons. */
function layer(folder, forbidden, { portable = false, ignores = [] } = {}) {
  const patterns = [
    {
      regex: `^(\\.\\./)+(${forbidden.join('|')})/`,
      message: `${folder} may not import this layer.`,
    },
    { regex: '/testing/', message: 'Product code may not import test helpers.' },
    ...(portable ? [{ regex: '^node:', message: `${folder} also runs in the browser.` }] : []),
    ...(folder === 'server' && ignores.length > 0
      ? [
          {
            regex: 'runner/(native|main|link|opencl/|cuda/)',
            message: 'Only the runner loads drivers.',
          },
        ]
      : []),
  ];
  const hostGlobals = [
    'process',
    'Buffer',
    'require',
    ...(folder === 'web' ? [] : ['window', 'document']),
  ];
  return {
    files: [`${folder}/**`],
    ignores: [...TESTS, ...ignores],
    rules: {
      'no-restricted-imports': ['error', { patterns }],
      'no-restricted-globals': ['error', ...(portable ? hostGlobals : [])],
    },
  };
}

export default defineConfig(
  { ignores: ['dist'] },
  js.configs.recommended,
  ts.configs.strictTypeChecked,
  svelte.configs.recommended,
  {
    languageOptions: {
      parserOptions: { parser: ts.parser, projectService: true, extraFileExtensions: ['.svelte'] },
    },
    rules: {
      'no-undef': 'off',
      // With noUncheckedIndexedAccess, this is how an index that is known to be in range is written.
      '@typescript-eslint/no-non-null-assertion': 'off',
      '@typescript-eslint/no-confusing-void-expression': 'off',
      '@typescript-eslint/no-meaningless-void-operator': 'off',
      '@typescript-eslint/restrict-template-expressions': ['error', { allowNumber: true }],
      // A device that blocks still implements the asynchronous Device interface.
      '@typescript-eslint/require-await': 'off',
      '@typescript-eslint/explicit-function-return-type': ['error', { allowExpressions: true }],
      '@typescript-eslint/no-unused-vars': [
        'error',
        { argsIgnorePattern: '^_', ignoreRestSiblings: true },
      ],
      // State that is not meant to be watched uses the plain Map, Set and URL.
      'svelte/prefer-svelte-reactivity': 'off',
    },
  },
  {
    files: ['**/*.js', ...TESTS],
    extends: [ts.configs.disableTypeChecked],
    languageOptions: { globals: globals.node },
    rules: { '@typescript-eslint/explicit-function-return-type': 'off' },
  },
  {
    // ESLint cannot see the types of components and their props; svelte-check does.
    files: ['**/*.svelte'],
    rules: {
      ...Object.fromEntries(
        ['argument', 'assignment', 'call', 'member-access', 'return'].map((use) => [
          `@typescript-eslint/no-unsafe-${use}`,
          'off',
        ]),
      ),
      '@typescript-eslint/restrict-plus-operands': [
        'error',
        {
          allowAny: true,
          // Options that are left out take the rule's lenient defaults, not the strict preset's.
          allowBoolean: false,
          allowNullish: false,
          allowNumberAndString: false,
          allowRegExp: false,
        },
      ],
    },
  },
  // TypeScript starts afresh for each component, which takes longer than all the rest together.
  process.env.LANEWISE_THOROUGH
    ? []
    : { files: ['**/*.svelte'], extends: [ts.configs.disableTypeChecked] },
  layer('core', ['ptx', 'server', 'web', 'native'], { portable: true }),
  layer('ptx', ['server', 'web', 'native'], { portable: true }),
  layer('web', ['server', 'native'], { portable: true }),
  layer('server', ['web', 'scripts'], { ignores: ['server/runner/**'] }),
  layer('server/runner', ['web', 'scripts']),
);
