import { replaceFix, type Problem } from '../../problem.js';
import { didYouMean, isStandard, nearMisses } from '../../template/names.js';
import { layerOf, type Evaluation, type Layer } from '../evaluation.js';
import type { Checked } from './checking.js';

/** A mapping that nothing reads is often a mistyped key, and then the wrong column is scored. */
export function checkUnusedMappings(
  { root, flags, request }: Evaluation,
  parts: Checked<unknown>[],
): Problem[] {
  const binders = parts.map(({ binder }) => binder);
  const read = parts.flatMap(({ uses }) => uses.map(({ name }) => name));
  const isMapped = (name: string) => binders.some(({ scope }) => scope.mapping.has(name));
  const isUsed = (key: string) =>
    read.includes(key) ||
    binders.some(({ usedKeys, scope }) => usedKeys.has(key) || scope.supplied.has(key));

  function checkKey({ file }: Layer, key: string): Problem[] {
    const binder = binders.find(({ scope }) => scope.mapping.has(key));
    if (!binder || isUsed(key)) return [];
    const at = file?.keyAt(['column_mapping', key]);
    const problem = { code: 'unused-mapping', ...at };
    const meant = isStandard(key)
      ? undefined
      : nearMisses(key, read).find((name) => !isMapped(name));
    if (meant) {
      const message = `Nothing reads the mapping of "${key}".${didYouMean(meant)}`;
      return [
        { ...problem, severity: 'error', message, fixes: at && [replaceFix(at.range, meant)] },
      ];
    }
    // A mapping may be there for metrics that this run leaves out.
    if (file ? request.metrics?.length : isStandard(key)) return [];
    const message = `Nothing reads the mapping of "${key}". The placeholder comes first, then its column.`;
    const known = binder.problems.length;
    binder.checkMapping(key);
    const stray = binder.problems.splice(known);
    return [{ ...problem, severity: 'warning', message }, ...(file ? stray : [])];
  }

  return [flags, ...(root ? [layerOf(root)] : [])].flatMap((layer) =>
    Object.keys(layer.keys.column_mapping ?? {}).flatMap((key) => checkKey(layer, key)),
  );
}
