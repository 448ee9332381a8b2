import { createVSIX } from '@vscode/vsce';
import { statSync } from 'node:fs';

const PACKAGE = 'evalpad.vsix';
const LIMIT = 3_000_000;

await createVSIX({
  packagePath: PACKAGE,
  // Everything is bundled, and the README's pictures are in the package.
  dependencies: false,
  rewriteRelativeLinks: false,
  allowMissingRepository: true,
});
const { size } = statSync(PACKAGE);
if (size > LIMIT) throw new Error(`${PACKAGE} has ${size} bytes; the limit is ${LIMIT}.`);
