import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { scratchFolder } from '../../support/scratch.js';
import { closeBrowser, newPage } from './browser.js';
import { installPackage, startCodeServer } from './code-server.js';
import { projectRoot } from './programs.js';
import { writeSettings } from './settings.js';
import { Workbench } from './workbench.js';

export { eventually } from './eventually.js';

const open = new Set();
let installed;

function windowOn(folder, roots) {
  if (!roots) return { folder };
  if (roots.length === 0) return { ew: true };
  const workspace = join(folder, 'test.code-workspace');
  writeFileSync(workspace, JSON.stringify({ folders: roots.map((path) => ({ path })) }));
  return { workspace };
}

/**
 * Opens a window of a fresh profile, with evalpad.vsix installed.
 *
 * @param options.files What a new folder holds, by relative path; or give an existing `folder`.
 * @param options.roots Subfolders to open as a multi-root workspace; none for a window with no folder.
 * @param options.file The file that is open at the start.
 * @param options.trusted False leaves the workspace in Restricted Mode.
 * @param options.extensions Folders of further extensions to install.
 */
export async function openEditor(options = {}) {
  const { files, folder = scratchFolder(files), roots, file, trusted, settings, env } = options;
  const profile = scratchFolder();
  writeSettings(profile, settings);
  installed ??= installPackage(join(projectRoot, 'evalpad.vsix'));
  const extensions = [installed, ...(options.extensions ?? [])];
  const [server, page] = await Promise.all([
    startCodeServer({ profile, extensions, trusted, env }),
    newPage(options.viewport),
  ]);
  const close = async () => {
    if (!open.delete(editor)) return;
    await page.context().close();
    server.stop();
  };
  const editor = new Workbench({ page, folder, close });
  open.add(editor);
  const target = windowOn(folder, roots);
  await page.goto(server.url(target, file && { openFile: join(folder, file) }));
  await editor.ready();
  if (file) await editor.activeFile(file);
  // While the address names a file, a reload opens that file and restores no other tab.
  await page.evaluate((url) => history.replaceState(null, '', url), server.url(target));
  return editor;
}

export async function closeEditors() {
  for (const editor of open) await editor.close();
  await closeBrowser();
}

export const mochaHooks = {
  async afterEach() {
    if (this.currentTest.state !== 'failed') return;
    // Each step of a journey stands on the last, so the rest would only wait and fail.
    this.currentTest.parent.bail(true);
    const name = `failed-${this.currentTest.title.replace(/\W+/g, '-').slice(0, 60)}`;
    const path = await [...open].at(-1)?.screenshot(name);
    if (path) console.log(`      Screenshot: ${path}`);
  },
  afterAll: closeEditors,
};
