import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { useProjects } from '../cli/project.js';
import { generousReply } from './generous-reply.js';

function blocksOf(page, language) {
  const text = readFileSync(new URL(`../../docs/${page}`, import.meta.url), 'utf8');
  const blocks = text.matchAll(new RegExp(`^\`\`\`${language}\n([^]*?)^\`\`\``, 'gm'));
  return [...blocks].map(([, block]) => block);
}

const dataset = {
  'support.csv': 'prompt,response,reference\nWhere is order 48213?,On its way.,[]\n',
};

describe('the examples in the docs', () => {
  const open = useProjects();

  it('run from judges.md', async () => {
    const [guided, words] = blocksOf('judges.md', 'markdown');
    const project = await open(
      { ...dataset, 'guided.metric.md': guided, 'words.metric.md': words },
      { reply: generousReply },
    );
    const command = blocksOf('judges.md', 'sh')[0].trim().split(' ').slice(2);
    const more = ['--metric', 'guided.metric.md', '--metric', 'words.metric.md'];
    const { figures } = await project.run(...command, ...more);
    const means = ['fluency', 'groundedness', 'guided', 'words'].map((m) => figures[`${m}/mean`]);
    assert.deepEqual(means, [5, 1, 1, 0]);
  });

  it('run from user-code.md', async () => {
    const project = await open({
      ...dataset,
      'short.metric.ts': blocksOf('user-code.md', 'ts')[0],
      'short.eval.yaml': blocksOf('user-code.md', 'yaml')[0],
      'router.candidate.js': blocksOf('user-code.md', 'js')[0],
      'router.eval.yaml':
        'dataset: support.csv\ncandidates: [./router.candidate.js]\nmetrics: [tool_call_valid]',
    });
    const short = await project.run('short.eval.yaml');
    assert.equal(short.figures['short/pass_rate'], 1);
    const router = await project.run('router.eval.yaml');
    assert.equal(router.figures['tool_call_valid/mean'], 1);
  });
});
