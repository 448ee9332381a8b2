import { Uri, window, workspace } from 'vscode';
import { formatCount } from '../../core/report/format.js';
import { answered } from '../answered.js';
import type { Services } from '../services.js';

interface Cached {
  root: string;
  model: string;
  replies: number;
  bytes: number;
}

const repliesIn = (count: number) => `${formatCount(count)} ${count === 1 ? 'reply' : 'replies'}`;

const sizeOf = (bytes: number) =>
  bytes < 1e6 ? `${Math.ceil(bytes / 1e3)} kB` : `${(bytes / 1e6).toFixed(1)} MB`;

async function cachedModels({ engine, workspaces }: Services): Promise<Cached[]> {
  const inspect = async (root: string) =>
    (await engine.inspectCache(root)).map((cached) => ({ root, ...cached }));
  const all = (await Promise.all(workspaces.roots().map(inspect))).flat();
  if (all.length === 0) void window.showInformationMessage('The reply cache is empty.');
  return all;
}

async function clear({ engine }: Services, chosen: Cached[]): Promise<void> {
  if (chosen.length === 0) return;
  const replies = repliesIn(chosen.reduce((sum, each) => sum + each.replies, 0));
  const detail = 'Runs keep their results. Running again will call the models again.';
  await answered(
    window.showWarningMessage(
      `Delete ${replies} from the cache?`,
      { modal: true, detail },
      'Delete',
    ),
  );
  for (const { root, model } of chosen) await engine.clearCache(root, model);
}

export async function clearReplyCache(services: Services): Promise<void> {
  await clear(services, await cachedModels(services));
}

export async function inspectReplyCache(services: Services): Promise<void> {
  const all = await cachedModels(services);
  if (all.length === 0) return;
  const isOneStore = all.every(({ root }) => root === all[0]!.root);
  const placeOf = (root: string) =>
    workspace.getWorkspaceFolder(Uri.file(root))?.name ?? 'Files outside the workspace';
  const items = all.map((cached) => ({
    label: cached.model,
    description: `${repliesIn(cached.replies)} · ${sizeOf(cached.bytes)}`,
    detail: isOneStore ? undefined : placeOf(cached.root),
    cached,
  }));
  const chosen = await answered(
    window.showQuickPick(items, {
      title: 'Reply Cache',
      placeHolder: 'Tick any model whose replies you want to delete',
      canPickMany: true,
    }),
  );
  await clear(
    services,
    chosen.map(({ cached }) => cached),
  );
}
