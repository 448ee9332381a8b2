// What metrics see in place of columns when candidates generate the responses.
import { findColumn } from '../../dataset/names.js';
import type { Candidate, Input } from '../../run/plan.js';
import { BASELINE, RESPONSE_ALIASES } from '../../template/names.js';
import { Scope } from '../../template/scope.js';
import type { Checking, Responders } from './checking.js';
import type { Keys } from '../schemas.js';
import type { Layer } from '../evaluation.js';

/** The cells that the templates were filled from, without the wording of either. */
function inputCells(candidates: (Candidate | undefined)[]): Input | undefined {
  const paths = candidates
    .flatMap((each) => (each?.kind === 'prompt' ? Object.values(each.inputs) : []))
    .flatMap((input) => (input.from === 'dataset' ? [input.path] : []));
  const columns = [...new Set(paths.map(([column]) => column as string))];
  return columns.length > 0 ? { from: 'columns', columns } : undefined;
}

export function suppliedInputs(
  { profile }: Checking,
  { candidate, baseline, implicit }: Responders,
  layers: Layer[],
  { pairwise, pair }: { pairwise?: boolean; pair?: Keys['pair'] } = {},
): Map<string, Input> {
  const supplied = new Map<string, Input>();
  const supply = (names: (string | undefined)[], from: 'response' | 'baseline') => {
    for (const name of names) if (name) supplied.set(name, { from, path: [] });
  };
  if (candidate) supply([...RESPONSE_ALIASES, 'predicted_trajectory', pair?.candidate], 'response');
  if (baseline) supply([BASELINE, pair?.baseline], 'baseline');

  const mappedKeys = layers.flatMap(({ keys }) => Object.keys(keys.column_mapping ?? {}));
  if (implicit || mappedKeys.some((key) => findColumn('prompt', [key]))) return supplied;
  if (pairwise) {
    const neutral = !new Scope(profile).bind('prompt') && inputCells([candidate, baseline]);
    if (neutral) supplied.set('prompt', neutral);
  } else if (candidate?.kind === 'prompt') {
    supplied.set('prompt', { from: 'prompt', path: [] });
  }
  return supplied;
}
