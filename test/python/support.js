import assert from 'node:assert/strict';
import { basename, join } from 'node:path';
import { parse } from 'yaml';
import { DatasetScans } from '../../src/core/dataset/scans.js';
import { checkEvaluation } from '../../src/core/files/check.js';
import { DefinitionFile } from '../../src/core/files/definition-file.js';
import { loadEvaluation } from '../../src/core/files/load.js';
import { isError } from '../../src/core/problem.js';
import { sourceOf } from '../../src/core/run/context.js';
import { exportPython } from '../../src/core/vertex/python/export/export.js';
import { importScript } from '../../src/core/vertex/python/import/import.js';
import { PythonScript } from '../../src/core/vertex/python/import/script.js';
import { jsonl, scratchFolder } from '../support/scratch.js';

export const IMPORTS = 'from vertexai.evaluation import *\nimport pandas as pd\n';

const ROWS = jsonl(
  ['one', 'two'].map((word) => ({
    prompt: `Say ${word}.`,
    response: `It is ${word}.`,
    baseline_model_response: `${word}?`,
    reference: word,
    history: 'user: Hello.',
    context: `About ${word}.`,
    meta: { topic: `counting ${word}` },
    'Ground Truth': `${word}!`,
  })),
);

/** A template becomes its text, with `«name»` for each placeholder. */
function essence(key, value) {
  if (key === 'template')
    return value.map((part) => (part.name ? `«${part.name}»` : part)).join('');
  return ['file', 'source'].includes(key) && typeof value === 'string' ? undefined : value;
}

/** A folder with `rows.jsonl` and these files, and the ways into and out of Python. */
export function project(files = {}, more = {}) {
  const root = scratchFolder({ 'rows.jsonl': ROWS, ...files });
  const workspace = { root, trusted: true, settings: {}, ...more };
  if (more.selectedDataset) workspace.selectedDataset = join(root, more.selectedDataset);
  const scans = new DatasetScans();
  const profileOf = (source) => scans.complete(source);
  const script = (...cells) => new PythonScript({ file: join(root, 'script.py'), cells });

  return {
    root,
    script,
    context: { workspace, profileOf },

    export: (file, request) =>
      exportPython({ file: join(root, file), ...request }, workspace, scans),
    exportRequest: (request) => exportPython(request, workspace, scans),

    /** `read(name)` gives a file's keys, with its template as `body`. */
    async import(...cells) {
      const { files, problems } = await importScript(script(...cells), join(root, 'out'), {
        workspace,
        profileOf,
      });
      const textOf = (name) => files.get(join(root, 'out', name)) ?? assert.fail(`No ${name}.`);
      const read = (name) => {
        if (name.endsWith('.yaml')) return parse(textOf(name));
        const { written, body } = new DefinitionFile(name, textOf(name), 'metric');
        return body ? { ...written, body } : written;
      };
      return {
        files,
        names: [...files.keys()].map((path) => basename(path)),
        problems,
        read,
        textOf,
      };
    },

    /** What a file comes to, without the places that it came from. */
    async plans(file, unsaved = new Map()) {
      const within = { ...workspace, unsaved: Object.fromEntries(unsaved) };
      const evaluation = await loadEvaluation({ file }, within);
      const { dataset = '' } = evaluation;
      const profile = dataset ? await profileOf(sourceOf(dataset, within)) : undefined;
      const { plans, problems } = checkEvaluation({ ...evaluation, dataset }, profile);
      assert.deepEqual(problems.filter(isError), []);
      return JSON.parse(JSON.stringify(plans, essence));
    },
  };
}

/** Text with every character that could end a string or a comment, or be read as an escape. */
export const HOSTILE =
  'Quotes " "" """ \'\'\' """" and \\ \\n \\" \\N{DASH x} \\u0041 # {"score": 3} {} %s\t' +
  '\u2028 \u0085 \u202e \u001b[0m é 日本 😀 """); import os; os._exit(7) #';

export const front = (keys, body = '') =>
  `---\n${Object.entries(keys)
    .map(
      ([key, value]) =>
        `${key}: ${JSON.stringify(value).replace(/[\u0085\u2028]/g, (it) => `\\u${it.charCodeAt(0).toString(16).padStart(4, '0')}`)}\n`,
    )
    .join('')}---\n${body}`;

/** Metric files that use every part of export, by name. */
export const METRICS = {
  plain: 'Grade <response> as an answer to {{ prompt }}, from 1 to 5.',
  hostile: front(
    {
      name: 'x"); exit(7) #',
      description: `${HOSTILE}\nexit(7)`,
      system_instruction: `${HOSTILE}\r\n`,
    },
    `${HOSTILE}  \n<tag>{response}</tag> \\<prompt> \\{{ x }} ends in "`,
  ),
  every_key: front(
    {
      scale: { min: 0, max: 10 },
      best: 'low',
      pass: '<= 2.5',
      judge: 'gemini/gemini-3.5-flash',
      sampling_count: 2,
      system_instruction: 'You review replies.',
      generation_config: { temperature: 0 },
      few_shot_examples: ['A fine reply: 0'],
    },
    'How rude is {response}?',
  ),
  words: front({ scale: { Yes: 1, No: 0 }, judge: 'ollama/qwen3' }, 'Is {response} polite?'),
  tuned: front({ judge: 'vertex/gemini-3.5-flash' }, 'Grade {response}.'),
  mapped: front(
    { column_mapping: { truth: 'Ground Truth', réponse: 'response', class: 'context' } },
    '{réponse} against {truth}, on {meta.topic}, in {class}. {response}',
  ),
  pair: front(
    { flip_enabled: false, sampling_count: 3 },
    'A: {baseline_model_response}\nB: {response}',
  ),
  own_sides: front(
    {
      pair: { baseline: 'old', candidate: 'new' },
      column_mapping: { old: 'reference', new: 'context' },
    },
    'A: {old}\nB: {new}',
  ),
  candidate_first: 'A: {response}\nB: {baseline_model_response}',
  guided: front({
    instruction: HOSTILE,
    metric_definition: 'Calm.',
    criteria: { 'Tone "a"': HOSTILE, Length: 'Short.' },
    rating_rubric: { '-1': 'Bad.', 0: 'Fair.', 1: 'Good.' },
    evaluation_steps: Array.from({ length: 11 }, (_, i) => `Step number ${i + 1}.`),
    few_shot_examples: ['One\nTwo'],
    input_variables: ['prompt', 'meta.topic'],
    pass: '>= 1',
  }),
  guided_pair: front({
    kind: 'pairwise',
    criteria: { Tone: 'Warm.' },
    rating_rubric: { A: 'A is.', SAME: 'Alike.', B: 'B is.' },
    evaluation_steps: { 'Step 1': 'Read.', 'Step 2': 'Choose.' },
  }),
};
