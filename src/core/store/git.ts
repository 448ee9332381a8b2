import { execFile } from 'node:child_process';

/** Git's output, or nothing where there is no git or no repository. */
function git(folder: string, ...args: string[]): Promise<string> {
  return new Promise((resolve) => {
    // A git hook passes these on, and git would then take the folder for the repository's top.
    const env = { ...process.env, GIT_DIR: undefined, GIT_WORK_TREE: undefined };
    const options = { cwd: folder, env, windowsHide: true };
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
  // In a CI container the checkout often has another owner, and git would list nothing.
  return (await git(folder, '-c', 'safe.directory=*', 'ls-files')) !== '';
}
