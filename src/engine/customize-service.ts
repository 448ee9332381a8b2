import type { Form, Origin } from '../../webview/customize/messages.js';
import { STARTING_RUBRICS } from '../../webview/customize/rubrics.js';
import { predefinedText } from '../catalog/catalog.js';
import { DefinitionFile } from '../core/files/definition-file.js';
import { definitionName, fileKind } from '../core/files/kinds.js';
import { isError, ProblemError, problemError } from '../core/problem.js';
import type { EngineContext } from './context.js';
import { formOf } from './customize/form.js';
import { freeFormText, guidedText, previewForm } from './customize/render.js';

function blankForm(): Form {
  const form = formOf('my_metric', { input_variables: ['prompt'] });
  const criteria: Form['criteria'] = [
    ['Helpfulness', 'The response gives what the prompt asks for.'],
  ];
  return { ...form, criteria, rubric: STARTING_RUBRICS.pointwise };
}

export function customizeService(context: EngineContext) {
  async function fileForm(file: string): Promise<Form | undefined> {
    if (fileKind(file) !== 'metric') return undefined;
    const text = await context.text(file);
    const { keys, problems } = new DefinitionFile(file, text, 'metric');
    if (!keys.rating_rubric) return undefined;
    // Keys that are not valid would be missing from the copy.
    if (problems.some(isError)) throw new ProblemError(problems);
    return formOf(`${definitionName(file)}_copy`, keys);
  }

  return {
    /** A metric file that is free-form text, or code, has no form. */
    async metricForm({ name, file }: Origin): Promise<Form | undefined> {
      if (file) return fileForm(file);
      if (!name) return blankForm();
      const text = predefinedText(name);
      if (!text) throw problemError('no-template', `${name} is computed, so it has no rubric.`);
      return formOf(`my_${name}`, new DefinitionFile(name, text, 'metric').keys);
    },

    async previewMetricForm(form: Form, folder: string) {
      return previewForm(form, folder, await context.workspace(folder), context.scans);
    },

    async metricFormText(form: Form, folder: string, layout: 'guided' | 'free-form') {
      const workspace = await context.workspace(folder);
      const [error] = (await previewForm(form, folder, workspace, context.scans)).errors;
      if (error) throw problemError('bad-form', error);
      return layout === 'guided' ? guidedText(form) : freeFormText(form, folder, workspace);
    },
  };
}
