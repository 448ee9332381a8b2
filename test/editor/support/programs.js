// Finds the editor and the browser that the suites drive, and gets them on request.
import { execFileSync } from 'node:child_process';
import { existsSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { fileURLToPath } from 'node:url';

export const projectRoot = fileURLToPath(new URL('../../..', import.meta.url));
const cachePath = join(projectRoot, '.cache');
const codeServerFolder = process.env.EVALPAD_CODE_SERVER || join(cachePath, 'code-server');

const run = (program, ...args) => execFileSync(program, args, { stdio: 'inherit' });

function onPath(...names) {
  const folders = process.env.PATH.split(delimiter);
  return names.flatMap((name) => folders.map((folder) => join(folder, name))).find(existsSync);
}

/** Its Node and its entry point, since the shell wrapper splits arguments at spaces. */
export function findCodeServer() {
  const entry = join(codeServerFolder, 'share/code-server/out/node/entry.js');
  return existsSync(entry) ? { node: join(codeServerFolder, 'bin/node'), entry } : undefined;
}

export async function findChromium() {
  const installed = process.env.EVALPAD_CHROMIUM || onPath('google-chrome', 'chromium');
  if (installed) return installed;
  const { chromium } = await import('playwright-core');
  return [chromium.executablePath()].find(existsSync);
}

/** Gets code-server and Chromium, where there is a conda client to get the first with. */
export async function installWebEditor() {
  if (!findCodeServer()) {
    const conda = onPath('micromamba', 'mamba', 'conda');
    if (!conda || process.platform === 'win32') return;
    run(conda, 'create', '-qy', '-p', codeServerFolder, '-c', 'conda-forge', 'code-server=4.114');
  }
  if (await findChromium()) return;
  if (onPath('apt-get') && process.getuid() === 0) {
    run('apt-get', 'update', '-qq');
    run('apt-get', 'install', '-qqy', '--no-install-recommends', 'chromium', 'fonts-dejavu-core');
  } else {
    run(process.execPath, 'node_modules/playwright-core/cli.js', 'install', 'chromium');
  }
}

export async function installDesktopEditor() {
  const { downloadAndUnzipVSCode } = await import('@vscode/test-electron');
  return downloadAndUnzipVSCode({ cachePath: join(cachePath, 'vscode') });
}
