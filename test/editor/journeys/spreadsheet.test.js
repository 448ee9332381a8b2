import assert from 'node:assert/strict';
import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { scratchFolder } from '../../support/scratch.js';
import { startStandIn } from '../../support/stand-in.js';
import { eventually, openEditor } from '../support/editor.js';

const DAMAGED = '.evalpad/runs/20270101-000000-broken';

const FILES = {
  'Tickets déc.csv':
    '\ufeffTicket ID;Customer Message;Agent Reply;Règle\r\n' +
    '1;"Late; again";Sorry, it comes on Friday.;Apologise\r\n' +
    '2;Charged twice;Ask your bank.;Refund\r\n',
  'calm.metric.md':
    '---\ndataset: Tickets déc.csv\njudge: local/judge\nsampling_count: 1\nscale: [1, 5]\n---\n' +
    'Customer: <prompt>\nReply: <response>\n',
  [`${DAMAGED}/manifest.json`]: '{"id": "2027',
};

describe("a metric of one's own on a spreadsheet, in a folder with spaces and accents", () => {
  let editor, standIn, folder;
  const metricText = () => readFileSync(join(folder, 'calm.metric.md'), 'utf8');

  before(async () => {
    const reply = ({ prompt }) =>
      JSON.stringify({ explanation: 'As it reads.', score: prompt.includes('Sorry') ? 5 : 1 });
    standIn = await startStandIn({ reply });
    const files = Object.entries(FILES).map(([path, text]) => [`Équipe support/${path}`, text]);
    folder = join(scratchFolder(Object.fromEntries(files)), 'Équipe support');
    editor = await openEditor({ folder, file: 'calm.metric.md', env: standIn.env });
  });
  after(async () => {
    await editor?.close();
    await standIn.close();
  });

  it('runs by its key, asks for the columns, and writes the answers into the file', async () => {
    await editor.text.locator('.squiggly-error').first().waitFor();
    await editor.text.click();
    await editor.press('ControlOrMeta+Alt+Enter');
    for (const column of ['Customer Message', 'Agent Reply']) {
      await editor.quickInput.locator('.monaco-list-row.focused', { hasText: column }).waitFor();
      await editor.press('Enter');
    }
    await editor.codeLens('2 of 2 scored').waitFor();
    assert.match(metricText(), /prompt: Customer Message\W+response: Agent Reply/);
    assert.ok(
      standIn.requests.some(({ prompt }) =>
        prompt.startsWith('Customer: Late; again\nReply: Sorry, it comes on Friday.'),
      ),
    );
    await editor.text.locator('.squiggly-error').first().waitFor({ state: 'detached' });
  });

  it('maps a placeholder to a column that looks nothing like it, by a quick fix', async () => {
    await editor.text.click();
    await editor.press('ControlOrMeta+End');
    await editor.type('Policy: <policy>');
    await editor.press('ArrowLeft');
    await editor.press('ArrowLeft');
    await eventually(async () => {
      await editor.press('ControlOrMeta+.');
      await editor.page.getByText('Choose a column for policy…').waitFor({ timeout: 2000 });
    });
    await editor.press('ArrowDown');
    await editor.press('Enter');
    // Until then the list holds the last question's rows, which it reuses.
    await editor.quickInput.getByText('Choose a Column for "policy"').waitFor();
    await editor.pick('Règle');
    await eventually(async () => assert.match(await editor.visibleText(), /policy: Règle/));
  });

  it('judges a row and steps to the next by their keys', async () => {
    await editor.text.click();
    await editor.press('ControlOrMeta+Alt+J');
    const preview = await editor.webview('Preview');
    await preview.getByText('As it reads.').first().waitFor();
    await editor.tab(/^calm\.metric\.md/).click();
    await editor.press('Alt+PageDown');
    await preview.getByText('Ask your bank.').waitFor();
  });

  it('lists a run that cannot be read, and deletes it', async () => {
    await editor.openSidebar();
    await editor.treeAction(/Unreadable run/, 'Delete Run');
    await editor.dialog().getByRole('button', { name: 'Delete' }).click();
    await editor.treeItem(/Unreadable run/).waitFor({ state: 'detached' });
    assert.ok(!existsSync(join(folder, DAMAGED)));
  });
});
