#!/usr/bin/env node
// Takes the place of the desktop executable for @vscode/test-electron, and runs code-server instead.
import { parseArgs } from 'node:util';
import { closeBrowser, newPage } from './browser.js';
import { startCodeServer } from './code-server.js';

const CHATTER =
  /^(Resolv\w+ connection|Creating a socket|\[reconnection|\[Service)|additional builtin extensions/;

const { values, positionals } = parseArgs({
  strict: false,
  options: { extensionDevelopmentPath: { type: 'string', multiple: true } },
});
// The web editor loads only one extension under development, so the others are installed.
const [extensionDevelopmentPath, ...extensions] = values.extensionDevelopmentPath;
const { extensionTestsPath, 'user-data-dir': profile } = values;

const [server, page] = await Promise.all([startCodeServer({ profile, extensions }), newPage()]);
let finish;
const finished = new Promise((resolve) => (finish = resolve));
page.on('crash', () => finish(1));
await page.exposeFunction('codeAutomationLog', (_, args) => {
  if (!CHATTER.test(args[0])) console.log(...args);
  // A blocked extension host cannot time its own tests out.
  if (String(args).includes('received socket timeout event')) finish(1);
});
await page.exposeFunction('codeAutomationExit', finish);
await page.goto(
  server.url({ folder: positionals[0] }, { extensionDevelopmentPath, extensionTestsPath }),
  { timeout: 120_000 },
);
const status = await finished;
await closeBrowser();
process.exit(status);
