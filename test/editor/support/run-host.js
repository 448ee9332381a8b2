import { runTests } from '@vscode/test-electron';
import { existsSync, readdirSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { scratchFolder } from '../../support/scratch.js';
import { projectRoot } from './programs.js';
import { writeSettings } from './settings.js';

const here = (name) => join(projectRoot, 'test/editor', name);

/** Runs Mocha files inside the extension host of a desktop executable, or else of code-server. */
export async function runInHost(files, { desktop, grep, env }) {
  const profile = scratchFolder();
  writeSettings(profile);
  const companions = existsSync(here('extensions')) ? readdirSync(here('extensions')) : [];
  await runTests({
    vscodeExecutablePath: desktop ?? here('support/launcher.js'),
    extensionDevelopmentPath: [
      projectRoot,
      ...companions.map((name) => here(`extensions/${name}`)),
    ],
    extensionTestsPath: here('support/host.cjs'),
    launchArgs: [
      scratchFolder(),
      `--user-data-dir=${profile}`,
      `--extensions-dir=${scratchFolder()}`,
    ],
    extensionTestsEnv: {
      ...env,
      EVALPAD_HOST_SUITE: JSON.stringify({ files: files.map((file) => resolve(file)), grep }),
    },
  });
}
