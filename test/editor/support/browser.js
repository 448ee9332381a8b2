import { chromium } from 'playwright-core';
import { findChromium } from './programs.js';

const FLAGS = [
  '--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1, EXCLUDE localhost',
  '--no-proxy-server',
  '--disable-background-networking',
  '--disable-component-update',
  '--disable-sync',
  '--disable-gpu',
  '--disable-quic',
];

let launched;

/** A page with storage of its own, in the one browser that this process shares. */
export async function newPage(viewport = { width: 1440, height: 900 }) {
  launched ??= chromium.launch({ executablePath: await findChromium(), args: FLAGS });
  const permissions = ['clipboard-read', 'clipboard-write'];
  return (await launched).newPage({ locale: 'en-US', viewport, permissions });
}

export async function closeBrowser() {
  await (await launched)?.close();
  launched = undefined;
}
