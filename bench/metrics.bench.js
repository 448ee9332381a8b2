import assert from 'node:assert/strict';
import { join } from 'node:path';
import { conformanceFolder, conformanceRows } from '../test/support/conformance.js';
import { seeded } from '../test/support/random.js';
import { computedMetric } from '../test/support/scorers.js';
import { jsonl, scratchFolder } from '../test/support/scratch.js';
import { median, report } from './measure.js';
import { peerPython, scoreWithPeers } from './peers/python.js';

const ROUGES = ['rouge_1', 'rouge_2', 'rouge_l', 'rouge_l_sum'];
const ROUNDS = 3;
const PASSES = 10;

const { random } = seeded(1);

/** Made-up words, a few of them common and most of them rare, as in real text. */
const word = () => `w${Math.floor(30_000 ** random()).toString(36)}`;

function generatedRow(wordCount, lineLength) {
  const words = Array.from({ length: wordCount }, word);
  const text = (list) => list.map((it, i) => it + ((i + 1) % lineLength ? ' ' : '.\n')).join('');
  const edited = words.map((it) => (random() < 0.4 ? word() : it));
  return { response: text(edited), reference: text(words) };
}

function dataset(name, rowCount, wordCount) {
  if (conformanceFolder) return { name, rows: conformanceRows(`${name}.jsonl`) };
  const rows = Array.from({ length: rowCount }, () => generatedRow(wordCount, 18));
  return { name: `generated, ${wordCount} words`, rows };
}

/** Like the peers' script: all the metrics on one row, then the next row. */
function scoreRows(rows, names, options) {
  const metrics = names.map((name) => computedMetric(name, options));
  const sums = names.map(() => 0);
  const start = process.cpuUsage();
  for (const { response, reference } of rows) {
    metrics.forEach((metric, i) => (sums[i] += metric.score(response, reference)));
  }
  const { user, system } = process.cpuUsage(start);
  return { seconds: (user + system) / 1e6, means: sums.map((s) => s / rows.length) };
}

const python = peerPython();

/** `peerTokenizer` is the option under which our scores must equal the peer's. */
function throughput({ name, rows }, metrics, peerTokenizer) {
  const file = join(scratchFolder({ 'rows.jsonl': jsonl(rows) }), 'rows.jsonl');
  const variants = [undefined, ...(peerTokenizer ? [peerTokenizer] : [])].map((tokenizer) => ({
    options: tokenizer && { tokenizer },
    seconds: [],
  }));
  const peerSeconds = [];
  // The peer gets a new process each round, since sacreBLEU remembers the texts it has tokenised.
  for (let round = 0; round < ROUNDS; round++) {
    let means;
    for (const { options, seconds } of variants) {
      for (let pass = 0; pass < PASSES; pass++) {
        const result = scoreRows(rows, metrics, options);
        seconds.push(result.seconds);
        means = result.means;
      }
    }
    if (!python) continue;
    const peer = scoreWithPeers(python, file, metrics);
    peerSeconds.push(peer.seconds);
    metrics.forEach((metric, i) => assert.ok(Math.abs(means[i] - peer.means[metric]) < 1e-9));
  }
  return variants.map(({ options, seconds }) => ({
    Metrics: metrics.join(', '),
    Tokenizer: options?.tokenizer ?? 'default',
    Dataset: name,
    'Rows/s': rows.length / median(seconds),
    ...(python && {
      'Peer rows/s': rows.length / median(peerSeconds),
      Ratio: median(peerSeconds) / median(seconds),
    }),
  }));
}

const sentences = dataset('translation-de-en', 2000, 18);
report('Computed metrics by CPU time, beside sacreBLEU (13a) and rouge-score', [
  ...throughput(sentences, ['bleu'], '13a'),
  ...throughput(sentences, ['chrf']),
  ...throughput(dataset('summaries', 360, 60), ROUGES, 'ascii'),
]);

report(
  'Two cells of 50,000 words, by CPU time',
  [50_000, 20, 1].map((lineLength) => {
    const row = generatedRow(50_000, lineLength);
    const times = ['bleu', 'chrf', ...ROUGES].map((name) => [
      `${name} ms`,
      scoreRows([row], [name]).seconds * 1000,
    ]);
    return {
      'Words a line': lineLength,
      ...Object.fromEntries(times),
      'Process peak MB': process.resourceUsage().maxRSS / 1024,
    };
  }),
);
