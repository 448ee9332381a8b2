import type { Command } from 'commander';
import { formatCount } from '../core/report/format.js';
import type { CachedModel } from '../core/store/reply-cache.js';
import { table } from '../core/report/terminal-text.js';
import { openStore, storeOption, type WorkspaceFlags } from './options.js';
import { print } from './terminal.js';

function cacheTable(models: CachedModel[]): string {
  const rows = models.map(({ model, replies, bytes }) => {
    return [model, formatCount(replies), `${formatCount(Math.ceil(bytes / 1000))} kB`];
  });
  return table(['model', 'replies', 'size'], rows);
}

async function list(flags: WorkspaceFlags): Promise<void> {
  const { inspectCache } = await import('../core/store/reply-cache.js');
  const models = await inspectCache((await openStore(flags)).cacheFolder);
  print(models.length > 0 ? cacheTable(models) : 'No replies are cached.');
}

async function clear(model: string | undefined, flags: WorkspaceFlags): Promise<void> {
  const { clearCache } = await import('../core/store/reply-cache.js');
  const models = await clearCache((await openStore(flags)).cacheFolder, model);
  print(models.length > 0 ? `Deleted:\n${cacheTable(models)}` : 'There was nothing to delete.');
}

export function cacheCommand(program: Command): void {
  const cache = program.command('cache').description('inspect or clear the stored replies');
  cache
    .command('list', { isDefault: true })
    .description('how many replies each model has stored')
    .addOption(storeOption())
    .action(list);
  cache
    .command('clear [provider/model]')
    .description("delete every stored reply, or one model's; runs keep their results")
    .addOption(storeOption())
    .action(clear);
}
