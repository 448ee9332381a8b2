// The labels that a tuned judge learned from, which therefore cannot test it. They are listed
// beside the dataset, so that they go wherever the labels do.
import { TextIndex } from '../../calibration/judged-text.js';
import { appendLabel, readLabels } from '../../store/labels.js';
import type { TuningJob } from '../jobs.js';

const listOf = (dataset: string) => `${dataset}.trained`;

/** An endpoint's project may be given by its id or by its number. */
const endpointOf = (judge: string) => /\/locations\/[^/]+\/endpoints\/[^/]+$/.exec(judge)?.[0];

/** Lists what the endpoint was taught, and gives its name as a judge. */
export async function recordJudge(job: TuningJob, endpoint: string): Promise<string> {
  // Google gives the project's number, which would pass for another project's and need consent.
  const judge = `vertex/${endpoint.replace(/^projects\/[^/]+/, () => `projects/${job.project}`)}`;
  for (const record of job.trained)
    await appendLabel(listOf(job.request.dataset), { metric: judge, ...record });
  return judge;
}

/** Empty for a judge that was not tuned on this dataset. */
export async function trainedTexts(dataset: string, judge: string): Promise<TextIndex<true>> {
  const texts = new TextIndex<true>();
  const endpoint = endpointOf(judge);
  const records = endpoint ? (await readLabels(listOf(dataset))).records : [];
  for (const { metric, key } of records) if (endpointOf(metric) === endpoint) texts.add(key, true);
  return texts;
}
