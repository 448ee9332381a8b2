// What differs between two runs, apart from their results.
import { structuredPatch } from 'diff';
import type { RunManifest } from '../store/manifest.js';
import {
  definitionText,
  inputLabel,
  mappingOf,
  settingsOf,
  type Definition,
} from './definitions.js';
import { columnOf, rolesOf } from './roles.js';

export interface Change {
  /** `candidate`, `baseline`, or a metric's name. */
  subject: string;
  /** It changes how responses are measured, rather than the responses. */
  measuring: boolean;
  settings: { key: string; before?: string; after?: string }[];
  /** The diff of the two templates: each line starts with a space, `-` or `+`, or is `…`. */
  lines: string[];
}

interface Recipe {
  text: string;
  settings: Map<string, string>;
}

function diffLines(before: string, after: string): string[] {
  const whole = (text: string) => text && `${text.replaceAll('\r\n', '\n').trimEnd()}\n`;
  const { hunks } = structuredPatch('', '', whole(before), whole(after), '', '', { context: 3 });
  return hunks.flatMap(({ lines }, index) => (index > 0 ? ['…', ...lines] : lines));
}

function changeOf(subject: string, measuring: boolean, a: Recipe, b: Recipe): Change[] {
  const settings = [...new Set([...a.settings.keys(), ...b.settings.keys()])]
    .map((key) => ({ key, before: a.settings.get(key), after: b.settings.get(key) }))
    .filter(({ before, after }) => before !== after);
  const lines = diffLines(a.text, b.text);
  return settings.length + lines.length > 0 ? [{ subject, measuring, settings, lines }] : [];
}

/** Where the responses came from is the candidate's difference, so a metric's recipe leaves it out. */
function recipeOf(definition: Definition | undefined, responseColumn?: string): Recipe {
  if (!definition) return { text: '', settings: new Map() };
  const mapped = [...mappingOf(definition)]
    .filter(([name]) => columnOf(definition.inputs[name]) !== responseColumn)
    .map(([name, column]) => [`column of ${name}`, column] as const);
  return {
    text: definitionText(definition),
    settings: new Map([...settingsOf(definition), ...mapped]),
  };
}

function recipesOf(run: RunManifest) {
  const { candidate, baseline, metrics } = run.plan;
  const { response } = rolesOf(run);
  const responder = recipeOf(candidate);
  if (response?.from === 'dataset') responder.settings.set('response column', inputLabel(response));
  const measures = metrics.map((it) => [it.name, recipeOf(it, columnOf(response))] as const);
  return { responder, baseline: recipeOf(baseline), metrics: new Map(measures) };
}

export function changesBetween(before: RunManifest, after: RunManifest): Change[] {
  const [a, b] = [recipesOf(before), recipesOf(after)];
  return [
    ...changeOf('candidate', false, a.responder, b.responder),
    ...changeOf('baseline', true, a.baseline, b.baseline),
    ...[...b.metrics].flatMap(([name, recipe]) =>
      changeOf(name, true, a.metrics.get(name) ?? recipe, recipe),
    ),
  ];
}
