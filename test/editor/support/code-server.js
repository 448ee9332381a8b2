import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { cpSync, readdirSync } from 'node:fs';
import { createServer } from 'node:http';
import { basename, join } from 'node:path';
import { createInterface } from 'node:readline';
import { pathToFileURL } from 'node:url';
import { scratchFolder } from '../../support/scratch.js';
import { findCodeServer } from './programs.js';

const FLAGS = [
  '--bind-addr=127.0.0.1:0',
  '--auth=none',
  '--disable-telemetry',
  '--disable-update-check',
  '--disable-getting-started-override',
  '--disable-proxy',
];

function invocation(profile, extensionsFolder, flags, variables) {
  const { node, entry } = findCodeServer();
  const folders = [`--user-data-dir=${profile}`, `--extensions-dir=${extensionsFolder}`];
  const env = {
    ...process.env,
    PORT: undefined,
    VSCODE_IPC_HOOK_CLI: undefined,
    EXTENSIONS_GALLERY: '{}',
    XDG_CONFIG_HOME: join(profile, 'config'),
    XDG_DATA_HOME: join(profile, 'data'),
    ...variables,
  };
  return { node, args: [entry, ...folders, ...flags], env };
}

/** Installs a package as a user would, and gives the extension's folder. */
export function installPackage(vsix) {
  const folder = scratchFolder();
  const { node, args, env } = invocation(scratchFolder(), folder, [`--install-extension=${vsix}`]);
  execFileSync(node, args, { env });
  return join(
    folder,
    readdirSync(folder).find((name) => name.startsWith('evalpad.')),
  );
}

/** Whatever the editor sends beyond loopback ends at this proxy. */
async function startDeadEnd() {
  const proxy = createServer((_, response) => response.writeHead(403).end());
  await once(proxy.listen(0, '127.0.0.1').unref(), 'listening');
  const address = `http://127.0.0.1:${proxy.address().port}`;
  return { HTTP_PROXY: address, HTTPS_PROXY: address, NO_PROXY: '127.0.0.1,localhost' };
}

async function listeningHost(server) {
  const lines = [];
  for await (const line of createInterface(server.stdout)) {
    const host = /HTTP server listening on http:\/\/([^/]+)/.exec(line)?.[1];
    if (host) return host;
    lines.push(line);
  }
  throw new Error(`code-server did not start:\n${lines.join('\n')}`);
}

export async function startCodeServer({ profile, extensions, trusted = true, env: variables }) {
  const extensionsFolder = scratchFolder();
  for (const folder of extensions) {
    cpSync(folder, join(extensionsFolder, basename(folder)), { recursive: true });
  }
  const flags = trusted ? [...FLAGS, '--disable-workspace-trust'] : FLAGS;
  const { node, args, env } = invocation(profile, extensionsFolder, flags, {
    ...(await startDeadEnd()),
    ...variables,
  });
  // A process group of its own, so that the extension host and its children end with it.
  const server = spawn(node, args, { env, detached: true, stdio: ['ignore', 'pipe', 'ignore'] });
  const stop = () => {
    process.off('exit', stop);
    if (server.exitCode === null) process.kill(-server.pid, 'SIGKILL');
  };
  process.prependListener('exit', stop);
  const host = await listeningHost(server);
  server.stdout.resume();

  /** `target` is `{ folder }`, `{ workspace }` or `{ ew: true }`; `payload` maps keys to paths. */
  const url = (target, payload = {}) => {
    const uris = Object.entries(payload).map(([key, path]) => [
      key,
      `vscode-remote://${host}${pathToFileURL(path).pathname}`,
    ]);
    return `http://${host}/?${new URLSearchParams({ ...target, payload: JSON.stringify(uris) })}`;
  };
  return { url, stop };
}

// Exit handlers do not run when a signal ends the process.
for (const signal of ['SIGINT', 'SIGTERM']) process.once(signal, () => process.exit(1));
