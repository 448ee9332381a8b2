import type { Command } from 'commander';
import { openStore, storeOption, type WorkspaceFlags } from './options.js';

export function compareCommand(program: Command): void {
  program
    .command('compare <run-a> <run-b>')
    .description('say whether run B is better than run A, metric by metric')
    .option('--json', 'print the comparison as JSON')
    .addOption(storeOption())
    .action(async (a: string, b: string, flags: WorkspaceFlags & { json?: boolean }) => {
      const { compare } = await import('./compare.js');
      await compare(await openStore(flags), [a, b], flags.json);
    });
}
