// What `evalpad vertex` sends, read by the SDK's own types, which refuse any field they do not know.
import assert from 'node:assert/strict';
import { spawnSync } from 'node:child_process';
import { responses } from '../cli/project.js';
import { jsonl } from '../support/scratch.js';
import { useVertexProjects } from '../vertex/project.js';
import { installSdk } from './python-sdk.js';

const READ = `
import json, sys
from google.cloud.aiplatform_v1beta1 import types
for name, body in json.load(sys.stdin):
    try:
        getattr(types, name).from_json(json.dumps(body))
        print(name)
    except Exception:
        print("refused")
`;

describe('requests to the managed service, in the Vertex AI SDK', function () {
  this.timeout(900_000);
  const open = useVertexProjects();

  it('are all read', async () => {
    const python = await installSdk();
    const more = { reference: 'a', baseline_model_response: 'b', 'fluency/human_rating': 3 };
    const { command, bodies } = await open({
      'rows.jsonl': jsonl(responses(10).map((row) => ({ ...row, ...more }))),
    });
    const metrics = ['fluency', 'pairwise_fluency', 'exact_match', 'bleu', 'rouge_l_sum'];
    const flags = metrics.flatMap((name) => ['--metric', name]);
    const job = ['rows.jsonl', '--bucket', 'bucket'];
    await command('vertex', 'submit', ...job, ...flags, '--run-name', 'first', '--wait');
    await command('vertex', 'tune', ...job, ...flags.slice(0, 2), '--adapter-size', '16');
    await command('vertex', 'log', 'first');

    const sent = [
      ...bodies(':evaluateDataset').map((body) => ['EvaluateDatasetRequest', body]),
      ...bodies('/tuningJobs').map((body) => ['TuningJob', body]),
      ...bodies('/contexts').map((body) => ['Context', body]),
    ];
    assert.equal(sent.length, 8);
    const input = JSON.stringify([...sent, ['TuningJob', { epochs: 1 }]]);
    const { stdout, stderr } = spawnSync(python, ['-c', READ], { input, encoding: 'utf8' });
    assert.deepEqual(
      stdout.trim().split(/\s+/),
      [...sent.map(([name]) => name), 'refused'],
      stderr,
    );
  });
});
