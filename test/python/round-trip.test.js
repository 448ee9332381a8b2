import fc from 'fast-check';
import assert from 'node:assert/strict';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { predefinedNames, predefinedPath } from '../../src/catalog/catalog.js';
import { definitionText } from '../../src/core/files/write.js';
import { isError } from '../../src/core/problem.js';
import { templateText } from '../../src/core/template/analyse.js';
import { findVariables } from '../../src/core/vertex/python/sdk.js';
import { METRICS, project } from './support.js';

async function assertSurvives(folder, file, suffix = '.metric.md') {
  const { code } = await folder.exportRequest({ file });
  const { files, problems } = await folder.import(code);
  assert.deepEqual(problems.filter(isError), []);
  const imported = [...files.keys()].find((path) => path.endsWith(suffix));
  assert.deepEqual(await folder.plans(imported, files), await folder.plans(file));
}

describe('export, then import', () => {
  for (const selectedDataset of ['rows.jsonl', undefined]) {
    describe(selectedDataset ? 'with a dataset' : 'with no dataset', () => {
      it('gives back every predefined metric', async () => {
        const folder = project({}, { selectedDataset });
        for (const name of predefinedNames()) await assertSurvives(folder, predefinedPath(name));
      });

      for (const [name, text] of Object.entries(METRICS)) {
        it(`gives back the metric "${name}"`, async () => {
          const folder = project({ [`${name}.metric.md`]: text }, { selectedDataset });
          await assertSurvives(folder, join(folder.root, `${name}.metric.md`));
        });
      }
    });
  }

  it('gives back an eval file, with what the SDK cannot run', async () => {
    const folder = project({
      'calm.metric.md': METRICS.every_key,
      'own.metric.js': 'export default () => 1;',
      'warm.candidate.md':
        '---\nmodel: vertex/gemini-3.5-flash\nsystem_instruction: Be warm.\n' +
        'generation_config: { temperature: 0.5, thinking_config: { thinking_level: low } }\n---\n' +
        'Using {context}, answer {prompt}',
      'all.eval.yaml': `
dataset: rows.jsonl
column_mapping: { reference: Ground Truth }
candidates: [./warm.candidate.md]
metrics:
  - { metric: bleu, name: bleu_13a, tokenizer: 13a }
  - { metric: rouge_3, use_stemmer: true, pass: '>= 0.5' }
  - { metric: fluency, pass: '>= 4', sampling_count: 3 }
  - ./calm.metric.md
  - chrf
  - ./own.metric.js
thresholds: { fluency/mean: '>= 4.2' }
qps: 10
concurrency: 5
retry_timeout: 30
experiment: My Prompts
`,
    });
    const file = join(folder.root, 'all.eval.yaml');
    const { files } = await folder.import((await folder.exportRequest({ file })).code);
    const [imported] = await folder.plans(join(folder.root, 'out/script.eval.yaml'), files);
    const [original] = await folder.plans(file);
    // Code is handed every mapped column, and import maps columns for each metric apart.
    for (const plan of [imported, original]) delete plan.metrics.at(-1).inputs;
    assert.deepEqual(imported, original);
  });

  it('gives back the options of the translation metrics', async () => {
    const folder = project({
      't.eval.yaml': `
dataset: rows.jsonl
column_mapping: { source: prompt }
metrics: [{ metric: comet, source_language: de }, { metric: metricx, version: METRICX_24_SRC }]
`,
    });
    await assertSurvives(folder, join(folder.root, 't.eval.yaml'), '.eval.yaml');
  });

  const awkward = fc.constantFrom(
    ...[
      '"',
      '"""',
      "'",
      '\\',
      '\\\\',
      '\n',
      ' \n',
      '\t',
      '#',
      '# evalpad: best: low',
      '{',
      '}',
      '<',
      '>',
    ],
    ...[
      '<b>',
      '</b>',
      '<response>',
      '{{ x }}',
      '{"a": 1}',
      '\n---\n',
      ': ',
      '%',
      '\u2028',
      '\u0085',
      '😀',
    ],
  );
  const piece = fc.oneof(awkward, awkward, fc.string({ unit: 'grapheme', maxLength: 8 }));
  const text = fc
    .array(piece, { maxLength: 12 })
    .map((pieces) => `x${pieces.join('')}x`)
    .filter((each) => findVariables(each).length === 0);
  const settings = fc.record(
    {
      description: text,
      system_instruction: text.filter((each) => !/[<{]/.test(each)),
      best: fc.constantFrom('low', 2),
      pass: fc.constantFrom('>= 2', '!= 1'),
      sampling_count: fc.integer({ min: 1, max: 32 }),
      judge: fc.constantFrom(
        'gemini/gemini-3.5-flash',
        'openai/a-model',
        'vertex/gemini-3.5-flash',
      ),
    },
    { requiredKeys: [] },
  );

  async function assertAllSurvive(files) {
    const folder = project({}, { selectedDataset: 'rows.jsonl' });
    const file = join(folder.root, 'any.metric.md');
    const property = fc.asyncProperty(files, (written) => {
      writeFileSync(file, written);
      return assertSurvives(folder, file);
    });
    await fc.assert(property, { seed: 8, numRuns: 150 });
  }

  it('gives back any free-form metric', () =>
    assertAllSurvive(
      fc.tuple(settings, text, text, text).map(([keys, a, b, c]) => {
        const template = templateText([a, { name: 'meta.topic' }, b, { name: 'response' }, c]);
        return definitionText('metric', { scale: [1, 2, 3], ...keys }, template);
      }),
    ));

  it('gives back any guided metric', () => {
    const guide = fc.record(
      {
        criteria: fc.dictionary(text, text, { minKeys: 1, maxKeys: 3, noNullPrototype: true }),
        rating_rubric: fc.record({ 1: text, 2: text, 3: text }, { noNullPrototype: true }),
        instruction: text,
        metric_definition: text,
        evaluation_steps: fc.array(text, { minLength: 1, maxLength: 12 }),
        few_shot_examples: fc.array(text, { maxLength: 2 }),
        input_variables: fc.subarray(['prompt', 'context', 'meta.topic']),
      },
      { requiredKeys: ['criteria', 'rating_rubric'] },
    );
    return assertAllSurvive(
      fc.tuple(settings, guide).map(([a, b]) => definitionText('metric', { ...a, ...b })),
    );
  });
});
