import { dirname } from 'node:path';
import { predefinedText } from '../catalog/catalog.js';
import { checkEvaluation } from '../core/files/check.js';
import { describeMetrics, type MetricChoice } from '../core/files/fit.js';
import { fileKind } from '../core/files/kinds.js';
import { loadEvaluation } from '../core/files/load.js';
import { referenceFrom } from '../core/paths.js';
import { templateText as spelledOut } from '../core/template/analyse.js';
import type { EngineContext } from './context.js';

type Template = Pick<MetricChoice, 'name' | 'file'>;

export function templatesService(context: EngineContext) {
  async function templateText({ name, file }: Template): Promise<string | undefined> {
    return file ? context.text(file) : predefinedText(name);
  }

  return {
    templateText,

    /** The predefined metrics and those in the projects of these paths, against a dataset. */
    async metricChoices(paths: string[], dataset?: string): Promise<MetricChoice[]> {
      const source = dataset && (await context.source(dataset));
      const profile = source ? await context.scans.current(source) : undefined;
      const workspaces = await Promise.all(paths.map((path) => context.workspace(path)));
      const choices = new Map<string, MetricChoice>();
      for (const workspace of new Map(workspaces.map((it) => [it.root, it])).values()) {
        for (const it of await describeMetrics(workspace, profile))
          choices.set(it.file ?? it.name, it);
      }
      return [...choices.values()];
    },

    /** An eval file takes a reference, and front matter belongs only at the start of a file. */
    async templateToInsert(template: Template, target: { path: string; isAtStart: boolean }) {
      const { name, file } = template;
      const text = await templateText(template);
      if (!text || (file && fileKind(file) !== 'metric') || fileKind(target.path) === 'eval') {
        return file ? referenceFrom(dirname(target.path), file) : name;
      }
      if (target.isAtStart) return text;
      const request = { file: 'none.jsonl', metrics: [file ?? name] };
      const evaluation = await loadEvaluation(request, await context.workspace(target.path));
      const metric = checkEvaluation(evaluation, undefined).parts[0]?.value;
      return metric && 'template' in metric ? spelledOut(metric.template) : text;
    },
  };
}
