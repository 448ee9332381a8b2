// What the user's own metric costs through the command, beyond a built-in one on the same rows.
import { commandPath } from '../test/support/command.js';
import { jsonl, scratchFolder } from '../test/support/scratch.js';
import { measureProcess, report } from './measure.js';

const figures = [];
for (const rows of [10, 100_000]) {
  const cwd = scratchFolder({
    'rows.jsonl': jsonl(
      Array.from({ length: rows }, (_, n) => ({ response: `Reply ${n}`, reference: 'Reply 1' })),
    ),
    'same.metric.js': 'export default (row) => row.response === row.reference;',
    'same.metric.ts': 'export default async (row: any) => row.response === row.reference;',
  });
  for (const metric of ['exact_match', 'same.metric.js', 'same.metric.ts']) {
    const args = [commandPath, 'run', 'rows.jsonl', '--metric', metric];
    const { wallMs } = await measureProcess(args, { cwd, repeat: 3 });
    figures.push({ rows, metric, 'whole process, ms': wallMs });
  }
}
report("The user's code", figures);
