import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { text } from 'node:stream/consumers';
import { fileURLToPath } from 'node:url';
import { median, quantile } from 'simple-statistics';

const usageHook = fileURLToPath(new URL('./usage.cjs', import.meta.url));

export { median };

/** `rank` runs from 0 to 100. */
export const percentile = (values, rank) => quantile(values, rank / 100);

/** Milliseconds that `action` takes. */
export async function time(action) {
  const start = performance.now();
  await action();
  return performance.now() - start;
}

async function measureOnce(args, { node = process.execPath, cwd, env, status = 0 }) {
  const start = performance.now();
  const child = spawn(node, [`--require=${usageHook}`, ...args], {
    cwd,
    env: { ...process.env, ...env },
    stdio: ['ignore', 'pipe', 'pipe', 'pipe'],
  });
  const [[actual], stdout, stderr, usage] = await Promise.all([
    once(child, 'close'),
    ...child.stdio.slice(1).map(text),
  ]);
  const wallMs = performance.now() - start;
  if (actual !== status) throw new Error(`node ${args.join(' ')} exited ${actual}:\n${stderr}`);
  const { userCPUTime, systemCPUTime, maxRSS } = JSON.parse(usage);
  return { wallMs, cpuMs: (userCPUTime + systemCPUTime) / 1000, peakMb: maxRSS / 1024, stdout };
}

/**
 * Runs `node ARGS` `repeat` times, each after `before()`, and gives the medians and the last output.
 * CPU time and memory cover the process and its threads, but not processes that it starts.
 * An exit status other than `status` throws, so that a failure is never timed as a success.
 */
export async function measureProcess(args, { repeat = 1, before, ...options } = {}) {
  const runs = [];
  while (runs.length < repeat) {
    await before?.();
    runs.push(await measureOnce(args, options));
  }
  const middle = (key) => median(runs.map((run) => run[key]));
  const { stdout } = runs.at(-1);
  return { wallMs: middle('wallMs'), cpuMs: middle('cpuMs'), peakMb: middle('peakMb'), stdout };
}

function cellText(value) {
  if (typeof value !== 'number') return String(value ?? '');
  const digits =
    Math.abs(value) < 100 ? { maximumSignificantDigits: 3 } : { maximumFractionDigits: 0 };
  return value.toLocaleString('en-US', digits);
}

/** Prints rows, each an object from heading to value, as an aligned Markdown table. */
export function report(title, rows) {
  const columns = [...new Set(rows.flatMap(Object.keys))].map((heading) => {
    const cells = rows.map((row) => cellText(row[heading]));
    const width = Math.max(3, heading.length, ...cells.map((cell) => cell.length));
    const numeric = rows.some((row) => typeof row[heading] === 'number');
    const rule = (numeric ? ':' : '').padStart(width, '-');
    return [heading, rule, ...cells].map((cell) => cell[numeric ? 'padStart' : 'padEnd'](width));
  });
  const lines = (columns[0] ?? []).map((_, at) => columns.map((column) => column[at]).join(' | '));
  console.log(`\n${title}\n\n${lines.map((line) => `| ${line} |`).join('\n')}`);
}
