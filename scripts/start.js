import { spawnSync } from 'node:child_process';

const EXAMPLE = 'examples/quickstart.eval.yaml';

console.log(`evalpad run ${EXAMPLE}\n`);
const run = spawnSync(process.execPath, ['dist/cli.js', 'run', EXAMPLE], { stdio: 'inherit' });
if (run.status !== 0) process.exit(run.status ?? 1);

// On Windows `code` is a batch file, which only a shell starts.
const windows = process.platform === 'win32';
const args = [`--extensionDevelopmentPath=${process.cwd()}`, 'examples', EXAMPLE];
const opened = windows
  ? spawnSync(`code "${args.join('" "')}"`, { shell: true })
  : spawnSync('code', args);

console.log(
  opened.status === 0
    ? '\nVS Code is opening on examples/ with Evalpad loaded.'
    : '\nTo use Evalpad in VS Code, run `npm run package`, then choose evalpad.vsix in\n"Extensions: Install from VSIX...".',
);
