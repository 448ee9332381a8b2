import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { metricFile, responses, verdict } from '../../cli/project.js';
import { jsonl } from '../../support/scratch.js';
import { vertexService } from '../../support/stand-in-vertex.js';
import { startStandIn } from '../../support/stand-in.js';
import { eventually, openEditor } from '../support/editor.js';

const gradeOf = (text) => (Number(/answer (\d+)/.exec(text)[1]) % 5) + 1;
const FILES = {
  'rows.jsonl': jsonl(
    responses(20).map((it) => ({ ...it, 'calm/human_rating': gradeOf(it.response) })),
  ),
  'calm.metric.md': metricFile().replace('judge: local/judge\n', ''),
  'all.eval.yaml':
    'dataset: rows.jsonl\ncolumn_mapping: { reference: prompt }\nmetrics: [./calm.metric.md, chrf]\n',
};

describe('Vertex AI', () => {
  let standIn, editor;
  const result = ({ instance }) => ({ score: gradeOf(instance.response), explanation: 'Calm.' });
  const vertex = vertexService({ result });
  const click = (place, name) => place.getByRole('button', { name }).click();

  before(async () => {
    const reply = ({ prompt }) => verdict(gradeOf(prompt), '');
    standIn = await startStandIn({ routes: vertex.routes, reply });
    editor = await openEditor({ files: FILES, file: 'all.eval.yaml', env: standIn.env });
  });
  after(async () => {
    await editor?.close();
    await standIn.close();
  });

  it('says what goes where, and sends nothing unless the user agrees', async () => {
    await editor.runCommand('Evalpad: Run on Vertex AI...');
    await editor.quickInput.getByText('Cloud Storage Bucket').waitFor();
    await editor.answer('gs://bucket');
    const said = await editor.dialog().innerText();
    assert.match(said, /Uploads 20 rows of rows\.jsonl \(response\) to gs:\/\/bucket\/evalpad/);
    assert.match(said, /does not take chrf/);
    await editor.screenshot('vertex-confirm');
    await click(editor.dialog(), 'Cancel');
    assert.deepEqual(vertex.calls, []);
  });

  it('follows a job across a reload, and shows its results', async () => {
    vertex.held = true;
    await editor.runCommand('Evalpad: Run on Vertex AI...');
    await click(editor.dialog(), 'Run on Vertex AI');
    await editor.statusItem('1 job on Vertex AI').waitFor();
    await editor.reload();
    await editor.statusItem('1 job on Vertex AI').waitFor();
    vertex.held = false;
    await click(editor.notification('has finished all.eval.yaml'), 'Show Results');
    const page = await editor.webview(/./);
    await page.getByText('20 of 20 scored').first().waitFor();
    await editor.screenshot('vertex-results');
    assert.equal(vertex.calls.filter(({ path }) => path.endsWith(':evaluateDataset')).length, 1);
  });

  it('logs the run from the Runs view', async () => {
    await editor.openSidebar();
    await editor.contextMenu(editor.treeItem(/on Vertex AI/), 'Log to Vertex AI Experiments');
    await editor.quickInput.getByText('No row is sent').waitFor();
    await editor.screenshot('vertex-log');
    await editor.answer('support');
    await editor.notification('Logged the run to support').waitFor();
    assert.equal([...vertex.contexts.values()][1].metadata._metrics['calm/mean'], 3);
  });

  it('reads a dataset in Cloud Storage where it is, and lists the jobs', async () => {
    vertex.objects.set('gs://bucket/big.jsonl', jsonl(responses(7)));
    await editor.openFile('calm.metric.md');
    await editor.runCommand('Evalpad: Run on Vertex AI with a Dataset in Cloud Storage...');
    await editor.quickInput.getByText('The URI of the file').waitFor();
    await editor.answer('gs://bucket/big.jsonl');
    assert.match(await editor.dialog().innerText(), /Reads gs:\/\/bucket\/big\.jsonl where it is/);
    await click(editor.dialog(), 'Run on Vertex AI');
    // The editor shows no toast for a notification that comes right after several others.
    await editor.treeItem('calm.metric.md on Vertex AI').waitFor();
    await editor.runCommand('Evalpad: Show Jobs on Vertex AI');
    await editor.pick(/calm\.metric\.md.*done/);
    await editor.pick('Show Results');
    await (await editor.webview(/./)).getByText('7 of 7 scored').first().waitFor();
  });

  it('tunes a judge, checks it on the held-out labels, and writes it in the file', async () => {
    await editor.openFile('calm.metric.md');
    await editor.runCommand('Evalpad: Tune a Judge on Vertex AI...');
    await editor.pick('gemini-3.5-flash');
    assert.match(await editor.dialog().innerText(), /16 to learn from, and 4 held out/);
    await editor.screenshot('vertex-tune');
    await click(editor.dialog(), 'Upload and Tune');
    await click(editor.notification('is ready'), 'Check on Held-Out Labels');
    await editor.notification('Make the tuned judge').waitFor();
    assert.equal(standIn.requests.length, 4);
    await (await editor.webview(/./)).getByText('4 so far').first().waitFor();
    await editor.screenshot('vertex-check');
    await click(editor.notification('Make the tuned judge'), 'Use as Judge');
    const text = () => readFileSync(join(editor.folder, 'calm.metric.md'), 'utf8');
    await eventually(() =>
      assert.match(text(), /^judge: vertex\/projects\/test-project\/.*endpoints/m),
    );
  });
});
