// Each command as a whole process, at a usual size and ten times that.
import assert from 'node:assert/strict';
import { rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { commandPath } from '../test/support/command.js';
import { conformanceFolder, conformancePath } from '../test/support/conformance.js';
import { jsonl, scratchFolder } from '../test/support/scratch.js';
import { textRows, writeTextRows } from './inputs.js';
import { measureProcess, report } from './measure.js';

const cwd = scratchFolder({ 'm.metric.md': '---\nscale: [1, 2, 3]\n---\nGrade <response>\n' });
const metrics = (...names) => names.flatMap((name) => ['--metric', name]);
const TEXT_METRICS = metrics('bleu', 'rouge_1', 'rouge_2', 'rouge_l', 'rouge_l_sum');
const table = [];

async function measure(name, rows, args, repeat = 3) {
  const { wallMs, peakMb, stdout } = await measureProcess([commandPath, ...args], { cwd, repeat });
  table.push({ Case: name, Rows: rows, 'Wall (ms)': wallMs, 'Peak (MB)': peakMb });
  return stdout;
}

async function score(name, rows, file, flags, repeat) {
  const args = ['run', file, ...flags, '--json', '--store', '.evalpad'];
  const [run] = JSON.parse(await measure(name, rows, args, repeat)).runs;
  assert.equal(run.row_count, rows);
  return run.id;
}

const dataset = (rows, extension = 'jsonl', words = undefined) =>
  writeTextRows(join(cwd, `${rows}-${words}.${extension}`), rows, words);

await score('run: BLEU', 10, dataset(10), metrics('bleu'), 9);
if (conformanceFolder) {
  const file = conformancePath('translation-de-en.jsonl');
  await score('run: BLEU and ROUGE-Lsum, WMT22 de-en', 1984, file, metrics('bleu', 'rouge_l_sum'));
}

for (const rows of [2000, 20_000]) {
  const file = dataset(rows);
  const first = await score('run: BLEU and four ROUGEs', rows, file, TEXT_METRICS);
  const swapped = ['--map', 'response=reference', '--map', 'reference=response'];
  const second = await score('run: the same, mapped', rows, file, [...TEXT_METRICS, ...swapped], 1);
  await measure('compare', rows, ['compare', first, second]);
  for (const format of ['jsonl', 'csv', 'html', 'md', 'xml']) {
    await measure(`export to .${format}`, rows, [
      'runs',
      'show',
      first,
      '--output',
      `out.${format}`,
    ]);
  }
  const judged = ['m.metric.md', '--dataset', file, '--judge', 'ollama/none'];
  await measure('check', rows, ['check', ...judged]);
  await measure('preview the last row', rows, ['preview', ...judged, '--row', String(rows)]);
  await measure('run --dry-run, 4 samples', rows, ['run', ...judged, '--dry-run']);
}

writeFileSync(join(cwd, 'long.jsonl'), jsonl([...textRows(1, 50_000)]));
await score('run: BLEU and four ROUGEs, 50,000-word cells', 1, 'long.jsonl', TEXT_METRICS);

for (const extension of ['jsonl', 'csv']) {
  for (const rows of [100_000, 1_000_000]) {
    const file = dataset(rows, extension, 20);
    const flags = [...metrics('exact_match', 'bleu'), '--output', 'out.jsonl'];
    await score(`run and export: exact match and BLEU, .${extension}`, rows, file, flags, 1);
    for (const path of [file, join(cwd, '.evalpad')]) rmSync(path, { recursive: true });
  }
}

report('The command, as a whole process', table);
