import type { CallOptions, ModelRequest, Models } from '../models/types.js';
import type { Outcome, Sample } from '../run/outcome.js';
import type { JudgeMetric } from '../run/plan.js';
import type { Values } from '../scoring/types.js';
import { combineSamples } from './combine.js';
import { isSwapped, judgeRequest } from './request.js';
import { readVerdict } from './verdict.js';

interface Question {
  sample: number;
  swapped: boolean;
  request: ModelRequest;
  read(reply: string): Sample;
}

function questions(metric: JudgeMetric, values: Values): Question[] {
  const requests: ModelRequest[] = [];
  return Array.from({ length: metric.samplingCount }, (_, sample) => {
    const swapped = isSwapped(metric, sample);
    const request = (requests[Number(swapped)] ??= judgeRequest(metric, values, swapped).request);
    return { sample, swapped, request, read: (text) => readVerdict(metric, values, text, swapped) };
  });
}

function storedSample(question: Question, models: Models): Sample | undefined {
  const reply = models.cached(question.request, question.sample);
  return reply && question.read(reply.text);
}

/** An unreadable reply is replaced in the cache, whether this run got it or an earlier one. */
async function ask(
  question: Question,
  models: Models,
  call: CallOptions,
  again = false,
): Promise<Sample> {
  const stored = call.fresh ? undefined : storedSample(question, models);
  const fresh = stored ? stored.error !== undefined : (call.fresh ?? false) || again;
  const { request, sample } = question;
  const result = await models.generate(request, { ...call, sample, fresh });
  // The client has already retried whatever is worth retrying.
  if ('failure' in result) {
    return { error: result.failure, ...(result.partialText && { raw: result.partialText }) };
  }
  const first = question.read(result.value.text);
  if (first.error === undefined || again) return first;
  const second = await ask(question, models, call, true);
  return second.error === undefined || second.raw ? second : { ...second, raw: first.raw };
}

/** Rejects only when the run is cancelled or cannot go on. */
export async function judgeRow(
  metric: JudgeMetric,
  values: Values,
  models: Models,
  call: CallOptions,
): Promise<Outcome> {
  const samples = questions(metric, values).map(async (question) => {
    const sample = await ask(question, models, call);
    return question.swapped ? { ...sample, swapped: true } : sample;
  });
  return combineSamples(metric, await Promise.all(samples));
}

/** One request for each call that `judgeRow` would make, if every new reply is readable. */
export function uncachedRequests(
  metric: JudgeMetric,
  values: Values,
  models: Models,
): ModelRequest[] {
  return questions(metric, values)
    .filter((question) => {
      const stored = storedSample(question, models);
      return !stored || stored.error !== undefined;
    })
    .map(({ request }) => request);
}
