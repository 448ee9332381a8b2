import { build } from 'esbuild';
import { cpSync, readdirSync, rmSync, writeFileSync } from 'node:fs';
import { basename, dirname } from 'node:path';
import { thirdPartyNotices } from './notices.js';

const sources = readdirSync('src', { recursive: true });

// Workers sit beside the chunks that start them, so one relative URL serves source and bundle.
const programs = sources.flatMap((file) => {
  if (basename(file) === 'main.ts') return { in: `src/${file}`, out: dirname(file) };
  return file.endsWith('.worker.ts') ? { in: `src/${file}`, out: basename(file, '.ts') } : [];
});

const debug = Boolean(process.env.EVALPAD_DEBUG_BUILD);
const common = {
  bundle: true,
  minify: !debug,
  sourcemap: debug,
  metafile: true,
  logLevel: 'warning',
};
// Only UTF-8 and UTF-16 are read, so no command need load the tables of East Asian encodings.
const alias = { '@exodus/bytes/encoding.js': '@exodus/bytes/encoding-lite.js' };
const node = {
  ...common,
  platform: 'node',
  target: 'node20',
  mainFields: ['module', 'main'],
  alias,
};
const host = { ...node, outdir: 'dist', outExtension: { '.js': '.cjs' }, external: ['vscode'] };
// The language client outweighs the rest of the extension, so activation leaves it unread.
const CLIENT = 'vscode-languageclient/node';

rmSync('dist', { recursive: true, force: true });
const results = await Promise.all([
  // Splitting lets the programs share code, and keeps SDKs and rare readers unread until first use.
  build({
    ...node,
    entryPoints: programs,
    outdir: 'dist',
    format: 'esm',
    splitting: true,
    banner: {
      js: "import{createRequire as __createRequire}from'node:module';const require=__createRequire(import.meta.url);",
    },
  }),
  build({
    ...host,
    entryPoints: ['src/extension/extension.ts'],
    alias: { ...alias, [CLIENT]: './language-client.cjs' },
    external: [...host.external, './language-client.cjs'],
  }),
  build({ ...host, entryPoints: { 'language-client': CLIENT } }),
  build({
    ...common,
    entryPoints: ['webview/**/main.tsx'],
    outbase: 'webview',
    entryNames: '[dir]',
    outdir: 'dist/webview',
    target: 'es2023',
    loader: { '.ttf': 'file' },
  }),
]);
for (const file of sources.filter((name) => name.endsWith('.metric.md'))) {
  cpSync(`src/${file}`, `dist/metrics/${basename(file)}`);
}
writeFileSync(
  'dist/THIRD-PARTY-NOTICES.txt',
  thirdPartyNotices(results.map(({ metafile }) => metafile)),
);
