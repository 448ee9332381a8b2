import assert from 'node:assert/strict';
import { readdirSync, readFileSync } from 'node:fs';
import { fileSchemas } from '../../src/core/files/schemas.js';
import { useProjects } from '../cli/project.js';
import { generousReply } from '../examples/generous-reply.js';

const read = (path) => readFileSync(new URL(`../../${path}`, import.meta.url), 'utf8');
const page = read('docs/authoring.md');

function tableUnder(heading) {
  const section = page.split(`# ${heading}\n`)[1].split('\n#')[0];
  return [...section.matchAll(/^\| (`.*?) +\| (.*?) +\|$/gm)].map(([, ...cells]) => cells);
}

describe('docs/authoring.md', () => {
  const open = useProjects();

  for (const [heading, schema] of [
    ['Metric keys', fileSchemas.metric],
    ['Candidate keys', fileSchemas.candidate],
    ['Eval keys', fileSchemas.eval],
    ['Keys of `generation_config`', fileSchemas.metric.shape.generation_config.unwrap()],
  ]) {
    it(`has the schema's own words under "${heading}"`, () => {
      const rows = Object.entries(schema.shape).map(([key, value]) => [
        `\`${key}\``,
        value.unwrap().description,
      ]);
      assert.deepEqual(tableUnder(heading), rows);
    });
  }

  it('lists every diagnostic', () => {
    const listed = tableUnder('Diagnostics').flatMap(([codes]) => codes.match(/[a-z-]+/g));
    const sources = readdirSync(new URL('../../src/core/files', import.meta.url), {
      recursive: true,
    })
      .filter((name) => name.endsWith('.ts'))
      .map((name) => read(`src/core/files/${name}`));
    const codes = sources.join('').match(/(?<=(?:code: |error\(|report\()\s*')[a-z-]+/g);
    assert.deepEqual(
      codes.filter((code) => !listed.includes(code)),
      [],
    );
  });

  it('has examples that run', async () => {
    const [calm, short, all] = page.match(/(?<=^```\w+\n)[^]*?(?=^```)/gm);
    const files = { 'calm.metric.md': calm, 'short.candidate.md': short, 'all.eval.yaml': all };
    const project = await open(
      { ...files, 'support.csv': 'prompt,answer\nWhere is it?,On its way.\n' },
      { reply: generousReply },
    );
    assert.equal((await project.run('calm.metric.md')).figures['calm/pass_rate'], 1);
    assert.equal((await project.run('short.candidate.md')).figures['fluency/mean'], 5);
    assert.equal((await project.run('all.eval.yaml')).figures['calm/pass_rate'], 1);
  });
});
