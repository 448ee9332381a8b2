import js from '@eslint/js';
import { defineConfig } from 'eslint/config';
import globals from 'globals';
import typescript from 'typescript-eslint';

const restrict = (...patterns) => ({ 'no-restricted-imports': ['error', { patterns }] });
const editor = { regex: '^vscode$', message: 'Only src/extension talks to the editor.' };
const protocol = { regex: '^vscode-', message: 'The core knows neither the editor nor LSP.' };
const shells = {
  regex: '^(\\.\\./)+(cli|engine|extension|server|webview)/',
  message: 'The core does not import its shells.',
};
const toolkit = {
  regex: '^@vscode/webview-ui-toolkit',
  message: 'The toolkit is archived upstream, so only webview/shared/controls.tsx imports it.',
};

export default defineConfig(
  { ignores: ['dist', '.cache', 'test/fixtures'] },
  js.configs.recommended,
  { languageOptions: { globals: globals.node }, rules: { eqeqeq: ['error', 'smart'] } },
  { files: ['test/**'], languageOptions: { globals: globals.mocha } },
  // Journeys pass functions to the browser.
  { files: ['test/editor/**', 'bench/**'], languageOptions: { globals: globals.browser } },
  { files: ['examples/**/*.ts'], extends: [typescript.configs.recommended] },
  {
    files: ['{src,webview}/**/*.{ts,tsx}'],
    extends: [typescript.configs.recommendedTypeChecked],
    languageOptions: { parserOptions: { projectService: true } },
    rules: { '@typescript-eslint/no-unused-vars': ['error', { ignoreRestSiblings: true }] },
  },
  { files: ['src/{cli,engine,server}/**'], rules: restrict(editor) },
  { files: ['src/{core,catalog}/**'], rules: restrict(editor, protocol, shells) },
  { files: ['webview/**'], ignores: ['webview/shared/controls.tsx'], rules: restrict(toolkit) },
);
