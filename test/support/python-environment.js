import { execFileSync } from 'node:child_process';
import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';

const run = (program, args) => execFileSync(program, args, { stdio: ['ignore', 2, 2] });
const windows = process.platform === 'win32';

/** The path of a Python that has the packages, in a virtual environment made on first use. */
export function pythonWith(name, packages) {
  const folder = fileURLToPath(new URL(`../../.cache/${name}`, import.meta.url));
  const python = join(folder, windows ? 'Scripts/python.exe' : 'bin/python');
  const installed = join(folder, 'installed');
  if (!existsSync(installed) || readFileSync(installed, 'utf8') !== packages) {
    run(windows ? 'python' : 'python3', ['-m', 'venv', folder]);
    run(python, ['-m', 'pip', 'install', '--quiet', ...packages.split(' ')]);
    writeFileSync(installed, packages);
  }
  return python;
}
