import assert from 'node:assert/strict';
import { jsonl } from '../../support/scratch.js';
import { eventually, openEditor } from '../support/editor.js';

const ROWS = [
  { prompt: 'My order is late.', response: 'It ships today.', tone: '[run](command:a) ![](x.png)' },
  { prompt: 'Where is my invoice?', response: 'In your account.' },
];
const CALM = `---
dataset: support.jsonl
scale: [1, 2, 3, 4, 5] # five is calmest
---
# Task
How well does the reply **calm** the customer? Reply like {"score": <int>}.

Customer: <prompt>
<reply>{{ response }}</reply>
Tone: {tone}, not \\{this} or {respones}
`;

describe('authoring a metric', () => {
  let editor;
  const word = (text) => editor.text.getByText(text, { exact: true }).first();
  const colourOf = (locator) => locator.evaluate((element) => getComputedStyle(element).color);

  before(async () => {
    const files = { 'support.jsonl': jsonl(ROWS), 'calm.metric.md': CALM };
    editor = await openEditor({ files, file: 'calm.metric.md' });
  });
  after(() => editor?.close());

  it('colours what is filled in, and leaves the rest as text', async () => {
    await editor.text.locator('.squiggly-error').waitFor();
    await eventually(async () => {
      const plain = await colourOf(editor.text.getByText('Customer').last());
      const filled = await colourOf(word('<prompt>'));
      assert.notEqual(filled, plain);
      assert.notEqual(await colourOf(editor.text.getByText('<int>')), filled);
    });
  });

  it('completes a column, with a sample', async () => {
    await editor.text.click();
    await editor.press('ControlOrMeta+End');
    await editor.type('{pr');
    await editor.page.locator('.suggest-widget').getByText('My order is late.').first().waitFor();
    await editor.screenshotThemes('authoring');
    await editor.press('ControlOrMeta+Space');
    await editor.page.locator('.suggest-widget.visible').waitFor();
    await editor.press('Enter');
    await eventually(async () => assert.match(await editor.visibleText(), /\{prompt\}\s*$/));
  });

  it("shows a column's cells on hover, as text", async () => {
    await word('{tone}').hover();
    const hover = editor.page.locator('.monaco-hover:not(.hidden)').first();
    await hover.getByText(ROWS[0].tone).waitFor();
    assert.equal(await hover.locator('.markdown-hover').locator('img, a[data-href]').count(), 0);
    await editor.screenshot('authoring-hover');
  });
});
