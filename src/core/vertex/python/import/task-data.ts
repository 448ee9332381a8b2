import { existsSync } from 'node:fs';
import { dirname, isAbsolute, join, resolve } from 'node:path';
import type { DatasetProfile, DatasetSource } from '../../../dataset/types.js';
import { loadEvaluation } from '../../../files/load.js';
import { definitionText } from '../../../files/write.js';
import type { Problem } from '../../../problem.js';
import { sourceOf } from '../../../run/context.js';
import type { Workspace } from '../../../workspace.js';
import type { Value } from '../syntax/values.js';
import type { PythonScript } from './script.js';
import type { PythonTask } from './task.js';

export interface ImportContext {
  workspace: Workspace;
  profileOf: (source: DatasetSource) => Promise<DatasetProfile>;
}

/** A task's dataset, with its columns as the SDK would see them. */
export interface TaskData {
  /** The one that the code gives, or else the selected one. Rows in the code have `text`. */
  source?: DatasetSource;
  origin: 'file' | 'rows' | 'selection';
  /** Why it was not read. */
  problem?: Problem;
  profile?: DatasetProfile;
  /** The DataFrame's. */
  columns: Set<string>;
  /** By variable: a column, an `a.b` path, or the code that computes it. */
  mapping: Map<string, string | Value>;
}

/** Python resolves a path from wherever it is started: usually one of these two. */
export function resolvePath(path: string, script: PythonScript, { root }: Workspace): string {
  if (isAbsolute(path)) return resolve(path);
  const places = [resolve(dirname(script.file), path), resolve(root, path)];
  return places.find((place) => existsSync(place)) ?? places[0]!;
}

async function locate(script: PythonScript, task: PythonTask | undefined, workspace: Workspace) {
  const { path, rows } = task?.frame ?? {};
  if (rows) {
    const text = rows.map((row) => `${JSON.stringify(row)}\n`).join('');
    return { origin: 'rows', source: { path: join(script.file, 'rows.jsonl'), text } } as const;
  }
  const { selectedDataset: selected } = workspace;
  if (!path)
    return {
      origin: 'selection',
      source: selected ? sourceOf(selected, workspace) : undefined,
    } as const;
  // The rules for the dataset of an eval file hold for that of a script.
  const dataset = resolvePath(path.text, script, workspace);
  const file = join(script.file, 'dataset.eval.yaml');
  const unsaved = { ...workspace.unsaved, [file]: definitionText('eval', { dataset }) };
  const [found] = (await loadEvaluation({ file }, { ...workspace, unsaved })).problems;
  const problem = found && { ...found, ...script.locate(path) };
  return { origin: 'file', source: sourceOf(dataset, workspace), problem } as const;
}

export async function taskData(
  script: PythonScript,
  task: PythonTask | undefined,
  { workspace, profileOf }: ImportContext,
): Promise<TaskData> {
  const found: Pick<TaskData, 'origin' | 'source' | 'problem'> = await locate(
    script,
    task,
    workspace,
  );
  const profile = found.source && !found.problem ? await profileOf(found.source) : undefined;
  const { added, removed } = task?.frame ?? {};
  const own = (profile?.columns ?? [])
    .map(({ name }) => name)
    .filter((name) => !removed?.has(name));
  const columns = new Set([...own, ...(added?.keys() ?? [])]);
  const mapping = new Map(added);
  for (const [variable, column] of task?.mapping ?? []) {
    if (!columns.has(variable)) mapping.set(variable, added?.get(column.text) ?? column.text);
  }
  return { ...found, profile, columns, mapping };
}
