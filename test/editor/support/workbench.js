import assert from 'node:assert/strict';
import { basename, join } from 'node:path';
import { eventually } from './eventually.js';
import { projectRoot } from './programs.js';

const THEMES = {
  dark: { name: 'Dark Modern', className: 'vs-dark' },
  light: { name: 'Light Modern', className: 'vs' },
  'high-contrast': { name: 'Dark High Contrast', className: 'hc-black' },
};

/** One VS Code window, as a user acts on it. Names match as in Playwright: a part, or a RegExp. */
export class Workbench {
  constructor({ page, folder, close }) {
    Object.assign(this, { page, folder, close });
    this.quickInput = page.locator('.quick-input-widget');
    /** The text editor of the active group. */
    this.text = page.locator('.editor-group-container.active .editor-instance > .monaco-editor');
    page.setDefaultTimeout(30_000);
  }

  async ready() {
    await this.page.waitForFunction(
      () => performance.getEntriesByName('code/didStartWorkbench').length > 0,
      undefined,
      { timeout: 90_000 },
    );
  }

  async reload() {
    const loaded = this.page.waitForEvent('load');
    await this.runCommand('Developer: Reload Window');
    await loaded;
    await this.ready();
  }

  press(keys) {
    return this.page.keyboard.press(keys);
  }

  /** Types key by key, so that completion and bracket closing react. */
  type(text) {
    return this.page.keyboard.type(text);
  }

  /** Replaces all the text of the active editor, and leaves it unsaved. */
  async setText(text) {
    await this.text.getByRole('textbox').first().focus();
    await this.press('ControlOrMeta+A');
    await this.page.evaluate((value) => navigator.clipboard.writeText(value), text);
    await this.press('ControlOrMeta+V');
  }

  /** The lines that the active editor has on screen. */
  visibleText() {
    return this.text.locator('.view-lines > .view-line').evaluateAll((lines) =>
      lines
        .sort((a, b) => a.offsetTop - b.offsetTop)
        .map((line) => line.textContent.replaceAll('\u00a0', ' '))
        .join('\n'),
    );
  }

  clipboard() {
    return this.page.evaluate(() => navigator.clipboard.readText());
  }

  /** Opens the palette afresh until it lists the label, since extensions add to it late. */
  async #quickOpen(query, label) {
    const name = this.page.locator('.label-name').getByText(label, { exact: true });
    const item = this.quickInput.locator('.monaco-list-row', { has: name }).first();
    await eventually(async () => {
      await this.press('F1');
      await this.quickInput.locator('input[type=text]').fill(query, { timeout: 2000 });
      await item.click({ timeout: 3000 });
    }, 30_000);
  }

  /** Takes the whole title, such as `Evalpad: Run Evaluation`. */
  runCommand(title) {
    return this.#quickOpen(`>${title}`, title);
  }

  async openFile(path) {
    await this.#quickOpen(join(this.folder, path), basename(path));
    await this.activeFile(path);
  }

  /** Waits until the file is in the active text editor. */
  activeFile(path) {
    const uriEnd = `/${encodeURIComponent(basename(path))}`;
    return this.text.and(this.page.locator(`[data-uri$="${uriEnd}"]`)).waitFor();
  }

  quickPickItem(name) {
    return this.quickInput.locator('.monaco-list-row').filter({ hasText: name }).first();
  }

  /** Chooses from a quick pick, or ticks an item where several can be chosen. */
  pick(name) {
    return this.quickPickItem(name).click();
  }

  /** Answers an input box. */
  async answer(text) {
    await this.quickInput.locator('input:focus').fill(text);
    await this.press('Enter');
  }

  async openSidebar(name = 'Evalpad') {
    const icon = this.page.locator('.activitybar').getByRole('tab', { name }).first();
    if ((await icon.getAttribute('aria-selected')) !== 'true') await icon.click();
  }

  treeItem(name) {
    return this.page.getByRole('treeitem', { name }).first();
  }

  /** Clicks one of the buttons that a tree item shows under the pointer. */
  async treeAction(item, action) {
    const button = this.treeItem(item).getByRole('button', { name: action });
    // A refresh may move the item from under the pointer.
    await eventually(async () => {
      await this.treeItem(item).hover();
      await button.waitFor({ timeout: 2000 });
      await button.click({ timeout: 10_000 });
    }, 30_000);
  }

  async contextMenu(target, name) {
    await target.click({ button: 'right' });
    // A menu ignores clicks for its first moments, but not keys.
    await this.page.getByRole('menuitem', { name }).first().hover();
    await this.press('Enter');
  }

  tab(name) {
    return this.page.locator('.tabs-container .tab').filter({ hasText: name }).first();
  }

  titleButton(name) {
    return this.page.locator('.editor-actions').getByRole('button', { name }).first();
  }

  codeLens(name) {
    return this.page.locator('.codelens-decoration a').filter({ hasText: name }).first();
  }

  statusItem(name) {
    return this.page.locator('.statusbar-item').filter({ hasText: name }).first();
  }

  notification(text) {
    return this.page.locator('.notification-list-item').filter({ hasText: text }).first();
  }

  dialog() {
    return this.page.locator('.monaco-dialog-box');
  }

  /** The texts that decorations add before or after the lines on screen. */
  decorations() {
    return this.page.locator('.view-line [class*="TextEditorDecorationType"]').evaluateAll((all) =>
      all
        .flatMap((span) => ['::before', '::after'].map((at) => getComputedStyle(span, at).content))
        .filter((content) => content.startsWith('"'))
        .map((content) => content.slice(1, -1)),
    );
  }

  /** The page inside the visible webview with this title, as a Playwright FrameLocator. */
  webview(title) {
    return eventually(async () => {
      for (const outer of await this.page.locator('iframe.webview.ready:visible').all()) {
        const name = await outer.getAttribute('name', { timeout: 1000 });
        const frame = this.page.frameLocator(`iframe[name="${name}"]`);
        const inner = frame.locator('#active-frame');
        if (await inner.and(frame.getByTitle(title)).count()) return inner.contentFrame();
      }
      assert.fail(`No visible webview is titled ${title}`);
    }, 30_000);
  }

  /** Takes `dark`, `light` or `high-contrast`. */
  async setTheme(theme) {
    await this.runCommand('Preferences: Color Theme');
    await this.quickInput.getByPlaceholder('Color Theme').fill(THEMES[theme].name);
    await this.pick(THEMES[theme].name);
    await this.page.locator(`.monaco-workbench.${THEMES[theme].className}`).waitFor();
  }

  /** Gives the path of the picture. */
  async screenshot(name) {
    const path = join(projectRoot, '.cache/screenshots', `${name}.png`);
    await this.page.screenshot({ path });
    return path;
  }

  /** One screenshot in each theme, ending in the dark one. */
  async screenshotThemes(name) {
    for (const theme of Object.keys(THEMES).reverse()) {
      await this.setTheme(theme);
      // Webviews get their colours a moment after the window does.
      await this.page.waitForTimeout(500);
      await this.screenshot(`${name}-${theme}`);
    }
  }
}
