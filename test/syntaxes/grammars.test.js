import assert from 'node:assert/strict';
import { spawnSync } from 'node:child_process';
import { createRequire } from 'node:module';
import { fileURLToPath } from 'node:url';

const tester = createRequire(import.meta.url).resolve('vscode-tmgrammar-test/dist/unit.js');
const cwd = fileURLToPath(new URL('../..', import.meta.url));

describe('the grammars', () => {
  for (const name of ['template', 'front-matter', 'eval']) {
    it(`give the scopes marked in ${name}.txt`, () => {
      const args = [
        tester,
        '-g',
        'test/syntaxes/yaml.tmLanguage.json',
        `test/syntaxes/${name}.txt`,
      ];
      const { status, stdout, stderr } = spawnSync(process.execPath, args, {
        cwd,
        encoding: 'utf8',
      });
      assert.equal(status, 0, stdout + stderr);
      assert.match(stdout, /successful/);
    });
  }
});
