import type { Command } from 'commander';
import { counted, runTitle } from '../core/report/format.js';
import { headline } from '../core/results/run-facts.js';
import type { RunManifest } from '../core/store/manifest.js';
import { table } from '../core/report/terminal-text.js';
import { openStore, storeOption, wholeNumber, type WorkspaceFlags } from './options.js';
import { outputOption } from './run-command.js';
import { print, printJson, printProblems } from './terminal.js';

interface RunsFlags extends WorkspaceFlags {
  experiment?: string;
  json?: boolean;
  output?: string[];
  keep: number;
}

function listRow(run: RunManifest): string[] {
  const { id, plan, status, rowCount } = run;
  return [id, plan.experiment ?? '', runTitle(run), status, String(rowCount), headline(run, ', ')];
}

async function list(flags: RunsFlags): Promise<void> {
  const all = await (await openStore(flags)).listRuns((problem) => printProblems([problem]));
  const runs = all.filter(({ plan }) => !flags.experiment || plan.experiment === flags.experiment);
  if (flags.json) printJson({ runs: runs.map((await import('./run-summary.js')).runJson) });
  else if (runs.length === 0) print('No runs yet.');
  else print(table(['id', 'experiment', 'run', 'status', 'rows', 'scores'], runs.map(listRow)));
}

async function show(references: string[], flags: RunsFlags): Promise<void> {
  const store = await openStore(flags);
  const runs = await Promise.all(references.map(async (it) => (await store.openRun(it)).manifest));
  (await import('./run-summary.js')).printRuns(runs, flags.json);
  for (const path of flags.output ?? []) {
    await (await import('../core/report/export.js')).exportRuns(store, references, path);
  }
}

export function runsCommand(program: Command): void {
  const runs = program.command('runs').description('list, show, name and delete stored runs');
  const define = (name: string, description: string, isDefault = false) =>
    runs.command(name, { isDefault }).description(description).addOption(storeOption());

  define('list', 'the runs, newest first', true)
    .option('--experiment <name>', 'only those of this experiment')
    .option('--json', 'print them as JSON')
    .action(list);
  define('show <runs...>', 'print the summary of runs, or export them')
    .addOption(outputOption())
    .option('--json', 'print the summary as JSON')
    .action(show);
  define('name <run> <name>', 'name a run, which also keeps it from being pruned').action(
    async (run: string, name: string, flags: RunsFlags) =>
      (await openStore(flags)).renameRun(run, name),
  );
  define('delete <run>', 'delete a run; its replies stay cached').action(
    async (run: string, flags: RunsFlags) => (await openStore(flags)).deleteRun(run),
  );
  define('prune', 'delete old runs that have no name')
    .requiredOption('--keep <n>', 'how many of the newest to keep', wholeNumber(0))
    .action(async (flags: RunsFlags) => {
      const pruned = await (await openStore(flags)).prune(flags.keep);
      print(`Deleted ${counted(pruned.length, 'run')}.`);
    });
}
