import type { RunManifest } from '../store/manifest.js';
import { inputLabel } from './definitions.js';
import { rolesOf } from './roles.js';

const NAMINGS: ((run: RunManifest) => string | undefined)[] = [
  ({ name, plan }) => name ?? plan.candidate?.name,
  ({ plan }) => plan.candidate?.name,
  ({ plan }) => (plan.candidate?.kind === 'prompt' ? plan.candidate.model : undefined),
  (run) => {
    const { response } = rolesOf(run);
    return response?.from === 'dataset' ? inputLabel(response) : undefined;
  },
];

/** The shortest names that tell runs apart; failing those, their letters. */
export function runLabels(runs: RunManifest[]): string[] {
  for (const naming of NAMINGS) {
    const labels = runs.flatMap((run) => naming(run) ?? []);
    if (new Set(labels).size === runs.length) return labels;
  }
  return runs.map(({ name }, index) => name ?? `Run ${String.fromCharCode(65 + index)}`);
}
