import assert from 'node:assert/strict';
import { readdirSync } from 'node:fs';
import { metricFile, responses, useProjects } from '../cli/project.js';
import { jsonl } from '../support/scratch.js';

describe('evalpad export and import', () => {
  const open = useProjects();
  const metric = (template, name = 'm') =>
    `PointwiseMetric(metric="${name}", metric_prompt_template=${template})\n`;

  it('gives back a metric that sends the same request', async () => {
    const { command, write } = await open({
      'rows.jsonl': jsonl(responses(2)),
      'calm.metric.md': metricFile('', 'Reply like {"score": 3} \\d <response>'),
    });
    const exported = await command('export', 'calm.metric.md', '--to', 'python');
    assert.equal(exported.status, 0);
    assert.match(exported.stderr, /warning: Vertex AI cannot judge with local\/judge/);
    write('calm.py', exported.stdout);
    const imported = await command('import', 'calm.py', '--output', 'back');
    assert.deepEqual([imported.status, imported.stderr], [0, '']);
    const preview = async (file) => (await command('preview', file, '--row', '2')).stdout;
    assert.match(await preview('back/calm.metric.md'), /answer 1/);
    assert.equal(await preview('back/calm.metric.md'), await preview('calm.metric.md'));
  });

  it('exports a predefined metric by name, and prints no code for a refusal', async () => {
    const { command } = await open({ 'a.metric.md': '{response}\n\\{x}' });
    assert.match((await command('export', 'fluency')).stdout, /metric="fluency"/);
    const { status, stdout, stderr } = await command('export', 'a.metric.md');
    assert.deepEqual([status, stdout], [2, '']);
    assert.match(stderr, /^a\.metric\.md:2:2: /);
  });

  it('never runs the code, and writes nothing if it would overwrite', async () => {
    const code = `open("ran", "w")\n${metric('"{response}"', 'new')}${metric('"{response}"')}`;
    const { command, read, folder } = await open({ 'a.py': code, 'm.metric.md': 'Mine.' });
    const { status, stderr } = await command('import', 'a.py');
    assert.deepEqual([status, read('m.metric.md')], [2, 'Mine.']);
    assert.match(stderr, /^m\.metric\.md: .*never overwrites/);
    assert.deepEqual(readdirSync(folder).sort(), ['a.py', 'm.metric.md']);
  });

  it('reads a notebook, and names the cell of a problem', async () => {
    const cells = [
      { cell_type: 'markdown', source: [metric('"{prose}"')] },
      { cell_type: 'code', source: ['%pip install x\n', 'T = "{response}"'] },
      { cell_type: 'code', source: [metric('T'), metric('f"{x}"', 'other')] },
    ];
    const { command, read } = await open({ 'a.ipynb': JSON.stringify({ cells }) });
    const { status, stdout, stderr } = await command('import', 'a.ipynb');
    assert.deepEqual(
      [status, stdout, read('m.metric.md')],
      [2, 'Wrote m.metric.md\n', '{response}\n'],
    );
    assert.match(stderr, /^a\.ipynb: code cell 2, line 2: .*f-string/);
  });
});
