// The real Vertex AI SDK, in a virtual environment of its own that is made on first use.
import { execFile } from 'node:child_process';
import { existsSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { promisify } from 'node:util';

const VERSION = '2.13.0';
// The `evaluation` extra also brings LiteLLM, which EvalTask does not use.
const PACKAGES = `google-cloud-aiplatform==${VERSION} pandas tqdm scikit-learn jsonschema ruamel.yaml pyyaml`;

const run = promisify(execFile);
const windows = process.platform === 'win32';
const folder = fileURLToPath(new URL(`../../.cache/vertex-sdk-${VERSION}`, import.meta.url));
const python = join(folder, windows ? 'Scripts/python.exe' : 'bin/python');

/** The path of a Python that has the SDK. It needs Python 3.10 or later on the PATH. */
export async function installSdk() {
  const done = join(folder, 'installed');
  if (!existsSync(done)) {
    await run(windows ? 'python' : 'python3', ['-m', 'venv', folder]);
    await run(python, ['-m', 'pip', 'install', '--quiet', '--no-compile', ...PACKAGES.split(' ')]);
    writeFileSync(done, '');
  }
  return python;
}
