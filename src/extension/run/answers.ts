import { EventEmitter } from 'vscode';
import type { RunRequest } from '../../core/run/prepare.js';
import type { Answers } from '../../engine/questions.js';
import type { Services } from '../services.js';

const KEY = 'answers';

const changed = new EventEmitter<void>();
export const onDidChangeAnswers = changed.event;

const allAnswers = ({ context }: Services) =>
  context.workspaceState.get<Record<string, Answers>>(KEY, {});

export const answersAbout = (services: Services, file: string): Answers =>
  allAnswers(services)[file] ?? {};

export async function remember(services: Services, file: string, more: Answers): Promise<void> {
  const answers = { ...allAnswers(services), [file]: { ...answersAbout(services, file), ...more } };
  await services.context.workspaceState.update(KEY, answers);
  changed.fire();
}

export async function forgetAnswers({ context }: Services): Promise<void> {
  await context.workspaceState.update(KEY, undefined);
  changed.fire();
}

/** The request for a file, completed with what the user said before. It asks nothing. */
export async function rememberedRequest(
  services: Services,
  start: string | RunRequest,
): Promise<RunRequest> {
  const request = typeof start === 'string' ? { file: start } : start;
  const answers = allAnswers(services);
  return Object.keys(answers).length > 0 ? services.engine.withAnswers(request, answers) : request;
}
