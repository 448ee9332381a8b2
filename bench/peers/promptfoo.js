// promptfoo, installed on request into an ignored folder with the newer Node that it needs.
import { execFileSync } from 'node:child_process';
import { existsSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { fileURLToPath } from 'node:url';

export const PROMPTFOO_VERSION = '0.126.0';

const folder = fileURLToPath(new URL('../../.cache/promptfoo', import.meta.url));
const nodeFolder = join(folder, 'node');

export const promptfooNode = join(nodeFolder, 'bin', 'node');
export const promptfooEntry = join(folder, 'node_modules', '.bin', 'promptfoo');

export function installPromptfoo() {
  if (existsSync(promptfooEntry)) return;
  const stdio = ['ignore', 'ignore', 'inherit'];
  execFileSync('micromamba', ['create', '-y', '-p', nodeFolder, '-c', 'conda-forge', 'nodejs=22'], {
    stdio,
  });
  const env = { ...process.env, PATH: [join(nodeFolder, 'bin'), process.env.PATH].join(delimiter) };
  // Its install scripts would fetch browsers and models that these cases do not use.
  const flags = ['--prefix', folder, '--ignore-scripts'];
  execFileSync('npm', ['install', ...flags, `promptfoo@${PROMPTFOO_VERSION}`], { env, stdio });
}
