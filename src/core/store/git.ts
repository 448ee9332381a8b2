import { execFile } from 'node:child_process';

/** Git's output, or nothing where there is no git or no repository. */
function git(folder: string, ...args: string[]): Promise<string> {
  return new Promise((resolve) => {
    const options = { cwd: folder, windowsHide: true };
    // The file system monitor is a command that the repository's own settings can name.
    execFile('git', ['-c', 'core.fsmonitor=false', ...args], options, (_error, stdout) =>
      resolve(stdout.trim()),
    );
  });
}

export async function currentCommit(folder: string): Promise<string | undefined> {
  return (await git(folder, 'rev-parse', '--quiet', '--verify', 'HEAD')) || undefined;
}

export async function holdsTrackedFiles(folder: string): Promise<boolean> {
  return (await git(folder, 'ls-files')) !== '';
}
