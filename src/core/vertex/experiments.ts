// Vertex AI Experiments: a run's parameters and summary, as contexts in the metadata store.
import { basename } from 'node:path';
import { setTimeout as delay } from 'node:timers/promises';
import { problemError } from '../problem.js';
import type { RunContext } from '../run/context.js';
import { isJudged } from '../run/plan.js';
import { summaryMetrics } from '../stats/figures.js';
import type { RunManifest } from '../store/manifest.js';
import { CloudClient, jsonOf, type Operation } from './client.js';
import { templateText } from './template.js';

const POLL_MS = 500;
const LONGEST_ID = 121;
const EXPERIMENT = 'system.Experiment';

/** Google's ids have lower-case letters, digits and hyphens, and four characters or more. */
export function experimentId({ id, plan }: RunManifest, given?: string): string {
  const name = given ?? plan.experiment ?? basename(plan.file).split('.')[0]!;
  const plain = name.normalize('NFKD').replace(/\p{M}/gu, '').toLowerCase();
  const words = (plain.match(/[a-z0-9]+/g) ?? []).join('-');
  if (!words && given !== undefined) {
    throw problemError(
      'bad-experiment',
      "An experiment's name needs a letter from a to z, or a digit.",
    );
  }
  const long = words.length < 4 ? `evalpad-${words}` : words;
  return long.slice(0, LONGEST_ID - id.length - 1).replace(/-$/, '');
}

/** Experiments takes only texts and numbers. No row is among them, and no folder's name. */
function parametersOf({ name, plan, rowCount, fingerprint, gitCommit }: RunManifest) {
  const { candidate, baseline, metrics } = plan;
  const prompt = candidate?.kind === 'prompt' ? candidate : undefined;
  const all = {
    run_name: name,
    dataset: basename(plan.dataset),
    dataset_fingerprint: fingerprint,
    row_count: rowCount,
    git_commit: gitCommit,
    candidate: candidate?.name,
    baseline: baseline?.name,
    model_name: prompt?.model,
    prompt_template: prompt && templateText(prompt, (placeholder) => placeholder),
    system_instruction: prompt?.systemInstruction,
    ...prompt?.generationConfig,
  };
  const judges = metrics.filter(isJudged).flatMap((metric): [string, unknown][] => [
    [`${metric.name}/judge`, metric.judge],
    [`${metric.name}/sampling_count`, metric.samplingCount],
  ]);
  const flat = (value: unknown) => (typeof value === 'object' ? JSON.stringify(value) : value);
  return Object.fromEntries(
    [...Object.entries(all), ...judges].map(([key, it]) => [key, flat(it)]),
  );
}

async function requireStore(client: CloudClient, signal: AbortSignal): Promise<string> {
  const stores = `${client.parent}/metadataStores`;
  if ((await client.vertex(`v1/${stores}/default`, { accept: [404] })).status === 404) {
    const path = `v1/${stores}?metadataStoreId=default`;
    let operation = jsonOf<Operation>(await client.vertex(path, { json: {} }));
    while (!operation.done) {
      await delay(POLL_MS, undefined, { signal });
      operation = jsonOf(await client.vertex(`v1/${operation.name}`));
    }
    if (operation.error) {
      throw problemError(
        'refused-request',
        `Vertex AI made no metadata store: ${operation.error.message}`,
      );
    }
  }
  return `${stores}/default`;
}

/** Logging a run again updates it. It gives the experiment's id, and its page in Google's console. */
export async function logRun(run: RunManifest, given: string | undefined, context: RunContext) {
  if (run.status === 'running') {
    throw problemError('run-in-progress', 'This run is still going. Let it end first.');
  }
  const experiment = experimentId(run, given);
  const client = new CloudClient(context);
  const contexts = `${await requireStore(client, context.signal)}/contexts`;
  /** False where it exists already. */
  const create = async (id: string, json: object) =>
    (await client.vertex(`v1/${contexts}?contextId=${id}`, { json, accept: [409] })).status !== 409;
  const described = (displayName: string, schemaTitle: string, metadata: object) => {
    return { displayName, schemaTitle, schemaVersion: '0.0.1', metadata };
  };

  await create(experiment, described(experiment, EXPERIMENT, { experiment_deleted: false }));
  const figures = Object.entries(summaryMetrics(run.summaries)).filter(([, it]) => it !== null);
  const json = described(run.id, `${EXPERIMENT}Run`, {
    _params: parametersOf(run),
    _metrics: { row_count: run.rowCount, ...Object.fromEntries(figures) },
    _state: run.status === 'done' ? 'COMPLETE' : 'FAILED',
  });
  const id = `${experiment}-${run.id}`;
  if (!(await create(id, json)))
    await client.vertex(`v1/${contexts}/${id}`, { method: 'PATCH', json });
  const children = { json: { childContexts: [`${contexts}/${id}`] }, accept: [409] };
  await client.vertex(`v1/${contexts}/${experiment}:addContextChildren`, children);

  const { project, location } = client.destination;
  const url = `https://console.cloud.google.com/vertex-ai/experiments/locations/${location}/experiments/${experiment}/runs?project=${project}`;
  return { experiment, url };
}
