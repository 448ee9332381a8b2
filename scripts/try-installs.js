// Installs Evalpad outside the checkout in each of the three ways, and scores a dataset with it.
// The git install takes the last commit, not the working tree.
import assert from 'node:assert/strict';
import { execFileSync, execSync } from 'node:child_process';
import { readdirSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { pathToFileURL } from 'node:url';
import { installPackage } from '../test/editor/support/code-server.js';
import { jsonl, scratchFolder } from '../test/support/scratch.js';

const rows = jsonl([
  { response: 'Paris', reference: 'Paris' },
  { response: 'Lyon', reference: 'Paris' },
]);
const ARGUMENTS = ['run', 'capitals.jsonl', '--metric', 'exact_match', '--json'];

const shell = (command, cwd) => execSync(command, { cwd, stdio: ['ignore', 'pipe', 'inherit'] });

function check(way, run) {
  const output = run(scratchFolder({ 'capitals.jsonl': rows, 'package.json': '{}' }));
  assert.equal(JSON.parse(output).runs[0].summary_metrics['exact_match/mean'], 0.5);
  console.log(`Installed from ${way}, and it runs.`);
}

const throughNpm = (source) => (project) => {
  shell(`npm install --no-audit --no-fund "${source}"`, project);
  return shell(`npm exec --no -- evalpad ${ARGUMENTS.join(' ')}`, project);
};

// The journeys drive this same package in the editor.
check('evalpad.vsix', (cwd) => {
  shell('npm run package');
  const command = join(installPackage(resolve('evalpad.vsix')), 'dist/cli.js');
  return execFileSync(process.execPath, [command, ...ARGUMENTS], { cwd });
});

const packed = scratchFolder();
shell(`npm pack --loglevel=warn --pack-destination "${packed}"`);
check('a tarball', throughNpm(join(packed, readdirSync(packed)[0])));

check(
  'a git URL',
  throughNpm(`git+${pathToFileURL('.')}#${String(shell('git rev-parse HEAD')).trim()}`),
);
