import { commands, Disposable, env, Uri, window, workspace } from 'vscode';
import type { MetricChoice } from '../../core/files/fit.js';
import { problemError } from '../../core/problem.js';
import { answered } from '../answered.js';
import { Coalescer } from '../coalescer.js';
import { pickDataset } from '../datasets/pick-dataset.js';
import { insertAtCursor } from '../insert.js';
import { separator } from '../quick-pick.js';
import { onDidChangeAnswers } from '../run/answers.js';
import type { Services } from '../services.js';
import { watchFiles } from '../watch-files.js';
import { choiceItem, groupsOf, metricChoices, METRIC_GLOB } from './choices.js';
import { newMetric } from './new-metric.js';
import { templateText } from './template-text.js';
import { TemplateTree } from './template-tree.js';

/** Predefined metrics open read-only, under this scheme. */
export const SCHEME = 'evalpad-template';

type Template = Pick<MetricChoice, 'name' | 'file' | 'group'>;

export async function pickTemplate(services: Services, title: string): Promise<Template> {
  const { path } = services.selection;
  const items = metricChoices(services, path).then((choices) =>
    groupsOf(choices).flatMap(({ label, choices }) => [
      { ...separator(label), choice: choices[0]! },
      ...choices.map(choiceItem),
    ]),
  );
  const placeHolder = 'Search by name, input or description';
  const options = { title, placeHolder, matchOnDescription: true, matchOnDetail: true };
  return (await answered(window.showQuickPick(items, options))).choice;
}

export const predefinedUri = (name: string, ending = '.metric.md'): Uri =>
  Uri.from({ scheme: SCHEME, path: `/${name}${ending}`, query: name });

async function open({ name, file, group }: Template): Promise<void> {
  const uri = file
    ? Uri.file(file)
    : predefinedUri(name, group === 'computed' ? '.yaml' : undefined);
  await commands.executeCommand('vscode.open', uri, { preview: true, preserveFocus: true });
}

async function copy(services: Services, template: Template): Promise<void> {
  await env.clipboard.writeText(await templateText(services, template));
  window.setStatusBarMessage(`$(copy) Copied ${template.name}`, 3000);
}

async function insert({ engine }: Services, template: Template): Promise<void> {
  const editor = [window.activeTextEditor, ...window.visibleTextEditors].find(
    (each) =>
      each && ['file', 'untitled', 'vscode-notebook-cell'].includes(each.document.uri.scheme),
  );
  if (!editor) throw problemError('no-editor', `Open the file that ${template.name} should go in.`);
  const { document, selection } = editor;
  const target = {
    path: document.uri.fsPath,
    isAtStart: selection.start.isEqual(document.positionAt(0)),
  };
  await insertAtCursor(editor, await engine.templateToInsert(template, target));
}

async function run(services: Services, { name, file }: Template): Promise<unknown> {
  const dataset = services.selection.path ?? (await pickDataset(services));
  services.selection.set(dataset);
  return commands.executeCommand('evalpad.run', { file: dataset, metrics: [file ?? name] });
}

function templatesView(services: Services): Disposable {
  const tree = new TemplateTree(services);
  const refreshing = new Coalescer(() => tree.refresh());
  const refresh = () => refreshing.request(300);
  return Disposable.from(
    window.createTreeView('evalpad.templates', { treeDataProvider: tree, showCollapseAll: true }),
    tree,
    refreshing,
    watchFiles(METRIC_GLOB, refresh),
    onDidChangeAnswers(refresh),
    services.workspaces.onDidChange(() => tree.refresh()),
    workspace.onDidSaveTextDocument(
      ({ uri }) => uri.fsPath === services.selection.path && refresh(),
    ),
  );
}

export function registerTemplates(services: Services): Disposable {
  /** From the view the command is given its template, and from the palette it asks for one. */
  const withTemplate = (id: string, title: string, act: (template: Template) => Promise<unknown>) =>
    services.command(id, async (given?: Partial<Template>) =>
      act(given?.name ? (given as Template) : await pickTemplate(services, title)),
    );
  return Disposable.from(
    templatesView(services),
    workspace.registerTextDocumentContentProvider(SCHEME, {
      provideTextDocumentContent: ({ query }) => templateText(services, { name: query }),
    }),
    withTemplate('evalpad.openTemplate', 'Open Metric Template', open),
    withTemplate('evalpad.copyTemplate', 'Copy Metric Template', (it) => copy(services, it)),
    withTemplate('evalpad.insertTemplate', 'Insert Metric Template', (it) => insert(services, it)),
    withTemplate('evalpad.runTemplate', 'Run on the Selected Dataset', (it) => run(services, it)),
    services.command('evalpad.searchTemplates', async () =>
      open(await pickTemplate(services, 'Search Metric Templates')),
    ),
    services.command('evalpad.newMetricFromSelection', () => newMetric(services)),
  );
}
