import assert from 'node:assert/strict';
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { evalpad } from '../support/command.js';
import { parseJsonl, scratchFolder } from '../support/scratch.js';
import { startStandIn } from '../support/stand-in.js';

export const verdict = (score, explanation = 'Because.') => JSON.stringify({ explanation, score });

export const choice = (side) => JSON.stringify({ explanation: 'Because.', pairwise_choice: side });

export const metricFile = (keys = '', template = 'Grade this: <response>') =>
  `---\ndataset: rows.jsonl\nscale: [1, 2, 3, 4, 5]\njudge: local/judge\nsampling_count: 1\n${keys}\n---\n${template}\n`;

export const responses = (count) =>
  Array.from({ length: count }, (_, i) => ({ prompt: `question ${i}`, response: `answer ${i}` }));

/** Gives a suite a way to open projects, each with its own stand-in, which is checked afterwards. */
export function useProjects() {
  const open = [];
  afterEach(() => Promise.all(open.splice(0).map((standIn) => standIn.close())));

  return async (files, standInOptions) => {
    const folder = scratchFolder(files);
    const standIn = await startStandIn(standInOptions);
    open.push(standIn);
    const env = { ...standIn.env };
    const command = (...args) => evalpad(args, { cwd: folder, env });
    const read = (name) => readFileSync(join(folder, name), 'utf8');
    return {
      folder,
      env,
      standIn,
      command,
      read,
      write: (name, text) => writeFileSync(join(folder, name), text),

      /** Runs a file, and gives its summary, its output rows and the calls that it made. */
      async run(...args) {
        const before = standIn.requests.length;
        const ended = await command('run', ...args, '--json', '--output', 'out.jsonl');
        assert.ok(ended.stdout, ended.stderr);
        const { runs } = JSON.parse(ended.stdout);
        const rows = parseJsonl(read('out.jsonl'));
        const calls = standIn.requests.slice(before);
        return { ...ended, runs, figures: runs[0].summary_metrics, rows, calls };
      },
    };
  };
}
