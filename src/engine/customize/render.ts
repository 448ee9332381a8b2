// A form goes through the loader and the checker as an unsaved metric file, as it would in a run.
import { basename, join } from 'node:path';
import type { Form, FormPreview } from '../../../webview/customize/messages.js';
import { DatasetScans } from '../../core/dataset/scans.js';
import { definitionText } from '../../core/files/write.js';
import { isError, ProblemError } from '../../core/problem.js';
import { writtenScale } from '../../core/run/grading.js';
import { isJudged } from '../../core/run/plan.js';
import { previewRow, type Preview } from '../../core/run/preview.js';
import { templateText } from '../../core/template/analyse.js';
import { BASELINE } from '../../core/template/names.js';
import type { Workspace } from '../../core/workspace.js';
import { asksForColumn } from '../questions.js';
import { formErrors, inputsOf, keysOf, wordingOf } from './form.js';

export const guidedText = (form: Form): string => definitionText('metric', keysOf(form));

const draftIn = (folder: string) => join(folder, 'draft.metric.md');

/** On a made-up row in which each value is its placeholder, so that no dataset is needed. */
function withPlaceholders(form: Form, folder: string, workspace: Workspace): Promise<Preview> {
  const names = [...new Set([...inputsOf(form), 'response', BASELINE])];
  const columnOf = (name: string) => (name.includes('.') ? `input_${names.indexOf(name)}` : name);
  const row = Object.fromEntries(names.map((name) => [columnOf(name), `{${name}}`]));
  const nested = names.filter((name) => columnOf(name) !== name);
  const column_mapping = Object.fromEntries(nested.map((name) => [name, columnOf(name)]));
  const request = { file: draftIn(folder), dataset: join(folder, 'placeholders.jsonl') };
  const unsaved = {
    [request.file]: definitionText('metric', {
      ...keysOf(form),
      dataset: undefined,
      column_mapping,
    }),
    [request.dataset]: JSON.stringify(row),
  };
  return previewRow(request, 0, { ...workspace, unsaved }, new DatasetScans());
}

const promptOf = ({ plans }: Preview) => plans[0]?.requests.find((sent) => 'request' in sent);

const messages = ({ problems }: Preview, severity: string) =>
  problems.filter((problem) => problem.severity === severity).map(({ message }) => message);

/** The form has no field for a mapping, so it says where one comes from. */
function misfits({ problems, dataset = '' }: Preview, file: string): string[] {
  const errors = problems.filter(isError);
  const asked = errors.filter((problem) => asksForColumn(problem, file));
  const names = [...new Set(asked.map(({ subject }) => `"${subject}"`))].join(' or ');
  const note = `${basename(dataset)} has no ${names} column. Save and run the metric, and you are asked which to read instead.`;
  const others = errors.filter((problem) => !asked.includes(problem)).map(({ message }) => message);
  return asked.length > 0 ? [note, ...others] : others;
}

export async function previewForm(
  form: Form,
  folder: string,
  workspace: Workspace,
  scans: DatasetScans,
): Promise<FormPreview> {
  const blank = await withPlaceholders(form, folder, workspace);
  const own = formErrors(form);
  const errors = own.length > 0 ? own : messages(blank, 'error');
  const warnings = messages(blank, 'warning');
  if (blank.problems.some(isError)) return { errors, warnings };

  const file = draftIn(folder);
  const unsaved = { ...workspace.unsaved, [file]: guidedText(form) };
  const real = await previewRow({ file }, 0, { ...workspace, unsaved }, scans);
  const prompt = promptOf(real);
  if (prompt && real.dataset) return { errors, warnings, prompt, dataset: basename(real.dataset) };
  // The metric may be meant for another dataset, so a misfit does not keep it from being saved.
  if (real.dataset) warnings.push(...misfits(real, file));
  return { errors, warnings, prompt: promptOf(blank) };
}

/** A metric file that spells out the prompt which the form stands for. */
export async function freeFormText(form: Form, folder: string, workspace: Workspace) {
  const { plans, problems } = await withPlaceholders(form, folder, workspace);
  const metric = plans[0]?.plan.metrics.find(isJudged);
  if (!metric) throw new ProblemError(problems);
  const kept = Object.entries(keysOf(form)).filter(([key]) => !(key in wordingOf(form)));
  const keys = { ...Object.fromEntries(kept), scale: metric.scale && writtenScale(metric.scale) };
  return definitionText('metric', keys, templateText(metric.template));
}
