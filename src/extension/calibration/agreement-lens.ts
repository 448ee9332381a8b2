import { Disposable, type Command } from 'vscode';
import type { RunSource } from '../../core/results/types.js';
import type { Services } from '../services.js';
import { watchFiles } from '../watch-files.js';
import { labelColumnChanges, labelColumns } from './label-columns.js';

/** A metric file's agreement with its labels, for the lens beside its mean. */
export async function agreementCommand(
  { engine, context, log }: Services,
  file: string,
  { root, runIds }: RunSource,
): Promise<Command | undefined> {
  // The tab reports what is wrong with labels; here it must not cost the file its other lenses.
  const line = await engine
    .agreementOf(file, root, runIds, labelColumns(context, root))
    .catch((error: Error) => log.warn(error.message));
  if (!line) return undefined;
  const command = 'evalpad.showResults';
  const options = { tab: 'calibrate', focus: true };
  return { title: `$(law)\u00a0${line}`, command, arguments: [root, runIds, options] };
}

/** Labels also come from other windows and from git. */
export function onLabelsChange(listener: () => void): Disposable {
  return Disposable.from(
    watchFiles('**/*.labels.jsonl', listener),
    labelColumnChanges.event(listener),
  );
}
