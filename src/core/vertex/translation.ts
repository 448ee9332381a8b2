// COMET and MetricX, which Vertex AI computes. Its client loads with the first call.
import * as z from 'zod';
import { cellText } from '../dataset/cells.js';
import type { Call, Transport } from '../models/types.js';
import { unscored } from '../run/outcome.js';
import { NO_REFERENCE, scored, textsOf } from '../scoring/metric.js';
import type { Options, RemoteMetric, Values } from '../scoring/types.js';
import type { GoogleCloud } from './client.js';

const language = (description: string) =>
  z
    .string()
    .regex(/^([a-z]{2,3}(-[a-z0-9]+)*)?$/i, 'must be a language code, such as de or pt-BR')
    .default('')
    .describe(`${description} It may be left empty.`);

const languages = {
  source_language: language("The source's language, such as `de`."),
  target_language: language("The response's language, such as `pt-BR`."),
};

/** A version's name ends in what it reads: the source, the reference or both. */
const inputsOf = (version: string) => [
  ...(version.includes('SRC') ? ['source'] : []),
  'response',
  ...(version.includes('REF') ? ['reference'] : []),
];

/** So that a run signs in once. */
const clouds = new WeakMap<Transport, GoogleCloud>();

async function evaluate(name: string, json: object, signal: AbortSignal, transport: Transport) {
  const { GoogleCloud, jsonOf } = await import('./client.js');
  const cloud = clouds.get(transport) ?? new GoogleCloud(transport);
  clouds.set(transport, cloud);
  const url = `${cloud.destination.address}/v1/${cloud.parent}:evaluateInstances`;
  const reply = await cloud.attempt({ url, json }, signal);
  const score = jsonOf<Record<string, { score?: unknown }>>(reply)[`${name}Result`]?.score;
  return typeof score === 'number' ? { value: score } : { failure: 'Vertex AI gave no score.' };
}

function translationMetric(
  definition: Pick<RemoteMetric, 'name' | 'description' | 'scale' | 'best' | 'options'>,
  versionOf: (options: Options) => string,
): RemoteMetric {
  const { name, best } = definition;
  const model = `vertex/${name}`;

  /** One for each acceptable reference. */
  function callsFor(values: Values, options: Options): Call<number>[] {
    const { source, response, reference } = values;
    const [prediction, ...references] =
      reference === undefined ? [cellText(response!), undefined] : textsOf(values);
    const metricSpec = {
      version: versionOf(options),
      sourceLanguage: options.source_language || undefined,
      targetLanguage: options.target_language || undefined,
    };
    const shared = { prediction, ...(source !== undefined && { source: cellText(source) }) };
    return references.map((reference) => {
      const request = { [`${name}Input`]: { metricSpec, instance: { ...shared, reference } } };
      return { model, request, send: (...means) => evaluate(name, request, ...means) };
    });
  }

  return {
    ...definition,
    kind: 'remote',
    inputs: (options) => inputsOf(versionOf(options)),
    model: () => model,
    async score(values, options, models, call) {
      const calls = callsFor(values, options);
      if (calls.length === 0) return NO_REFERENCE;
      const scores: number[] = [];
      for (const result of await Promise.all(calls.map((each) => models.call(each, call)))) {
        if ('failure' in result) return unscored(result.failure);
        scores.push(result.value);
      }
      return scored(best === 'low' ? Math.min(...scores) : Math.max(...scores));
    },
    uncached: (values, options, models) =>
      callsFor(values, options)
        .filter((each) => models.stored(each) === undefined)
        .map(({ request }) => JSON.stringify(request)),
  };
}

export const comet = translationMetric(
  {
    name: 'comet',
    description: 'The quality of a translation, by the COMET model on Vertex AI.',
    scale: { kind: 'range', min: 0, max: 1 },
    best: 'high',
    options: z.strictObject(languages),
  },
  () => 'COMET_22_SRC_REF',
);

const FULLEST_METRICX = 'METRICX_24_SRC_REF';

export const metricx = translationMetric(
  {
    name: 'metricx',
    description: 'The errors in a translation, by the MetricX model on Vertex AI. Lower is better.',
    scale: { kind: 'range', min: 0, max: 25 },
    best: 'low',
    options: z.strictObject({
      version: z
        .enum([FULLEST_METRICX, 'METRICX_24_SRC', 'METRICX_24_REF'])
        .default(FULLEST_METRICX)
        .describe('What it reads beside the response: source and reference, or only one of them.'),
      ...languages,
    }),
  },
  (options) => (options.version as string | undefined) ?? FULLEST_METRICX,
);
