// What a row sends to models. Runs, estimates, previews and stored runs all build it here.
import { cellText } from '../dataset/cells.js';
import { chatMessages } from '../dataset/chat.js';
import type { Cells, Row } from '../dataset/types.js';
import { judgeRequest, ordersOf } from '../judge/request.js';
import type { Message, ModelRequest } from '../models/types.js';
import type { Values } from '../scoring/types.js';
import { fillTemplate, type Mark } from '../template/fill.js';
import { resolveInputs, type Sources } from './inputs.js';
import type { Generation, RowResult } from './outcome.js';
import {
  isJudged,
  readsGenerated,
  type Candidate,
  type Plan,
  type PromptCandidate,
  type Segment,
} from './plan.js';

/** A request, with where the row's values sit in its last message; or why the row sends none. */
export type Prepared = { request: ModelRequest; marks: Mark[] } | { reason: string };

export type RowRequest = Prepared & {
  /** The candidate or the metric that sends it. */
  name: string;
  role: 'candidate' | 'baseline' | 'judge';
  swapped?: boolean;
  /** It holds a stand-in for a response that is yet to be generated. */
  awaitsResponse?: boolean;
};

/** The turns of a template that is only a chat log, or a history and then the next prompt. */
function chatOf(template: Segment[], values: Values) {
  const parts = template.filter((part) => typeof part !== 'string' || part.trim());
  const [log, next, ...rest] = parts.map((part) => typeof part === 'object' && values[part.name]);
  if (log === false || log === undefined || next === false || rest.length > 0) return [];
  const turns = log === '' ? [] : chatMessages(log);
  if (!turns || next === undefined) return turns ?? [];
  return [...turns, ...(chatMessages(next) ?? [{ role: 'user' as const, text: cellText(next) }])];
}

export function candidateRequest(
  candidate: PromptCandidate,
  cells: Cells,
): { request: ModelRequest; marks: Mark[]; prompt: string } | { reason: string } {
  const resolved = resolveInputs(candidate.inputs, { cells });
  if ('reason' in resolved) return resolved;
  const { template, model, systemInstruction, generationConfig: config, tools } = candidate;
  const { text, marks } = fillTemplate(template, resolved.values);

  const chat = chatOf(template, resolved.values);
  const instructions = chat.filter(({ role }) => role === 'system').map((turn) => turn.text);
  const turns = chat.flatMap(({ role, text }): Message[] =>
    role === 'system' ? [] : [{ role: role === 'assistant' ? role : 'user', text }],
  );
  // Providers need a turn to answer, so instructions with no turn after them are sent as one.
  if (turns.length === 0) turns.push({ role: 'user', text: instructions.pop() ?? text });
  const system = [systemInstruction, ...instructions].filter(Boolean).join('\n\n') || undefined;
  const request = { model, system, messages: turns, config, tools };
  return { request, marks: chat.length > 0 ? [] : marks, prompt: text };
}

/** A row's sources once its responses are known. */
export function sourcesOf(
  { candidate }: Plan,
  { cells }: Row,
  { response, baseline }: Pick<RowResult, 'response' | 'baseline'>,
): Sources {
  const sent = candidate?.kind === 'prompt' ? candidateRequest(candidate, cells) : undefined;
  return { cells, prompt: sent && 'prompt' in sent ? sent.prompt : undefined, response, baseline };
}

const standIn = (candidate: Candidate | undefined): Generation | undefined =>
  candidate && { text: `(the response of ${candidate.name})`, latencyMs: 0 };

/** Every distinct request of one row, generation first. Without a result, responses are stand-ins. */
export function rowRequests(plan: Plan, row: Row, result?: RowResult): RowRequest[] {
  const generating = (['candidate', 'baseline'] as const).flatMap((role): RowRequest[] => {
    const candidate = plan[role];
    if (candidate?.kind !== 'prompt') return [];
    return [{ name: candidate.name, role, ...candidateRequest(candidate, row.cells) }];
  });
  const generated = result ?? {
    response: standIn(plan.candidate),
    baseline: standIn(plan.baseline),
  };
  const sources = sourcesOf(plan, row, generated);
  const judging = plan.metrics.filter(isJudged).flatMap((metric): RowRequest[] => {
    const sender = { name: metric.name, role: 'judge' } as const;
    const resolved = resolveInputs(metric.inputs, sources);
    if ('reason' in resolved) return [{ ...sender, ...resolved }];
    const awaitsResponse = !result && readsGenerated(metric);
    return ordersOf(metric).map((swapped) => ({
      ...sender,
      swapped,
      awaitsResponse,
      ...judgeRequest(metric, resolved.values, swapped),
    }));
  });
  return [...generating, ...judging];
}
