// Lets every npm script work in a fresh clone. It imports nothing that has to be installed.
import { execSync } from 'node:child_process';
import { existsSync, lstatSync, readFileSync } from 'node:fs';

const read = (path) => JSON.parse(readFileSync(path, 'utf8'));

function isMissing([folder, { version, optional }]) {
  if (!folder || optional) return false;
  const manifest = `${folder}/package.json`;
  return !existsSync(manifest) || read(manifest).version !== version;
}

if (Object.entries(read('package-lock.json').packages).some(isMissing)) {
  if (lstatSync('node_modules', { throwIfNoEntry: false })?.isSymbolicLink()) {
    // `npm ci` would empty the folder that the link points to, which other checkouts may use.
    console.error('The linked node_modules does not match package-lock.json.');
    process.exit(1);
  }
  // A global install from git runs this with npm's `global` setting on.
  execSync('npm ci --global=false --include=dev --ignore-scripts --no-audit --no-fund', {
    stdio: 'inherit',
  });
}
