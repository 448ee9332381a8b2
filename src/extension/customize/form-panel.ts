import { existsSync } from 'node:fs';
import { homedir } from 'node:os';
import { basename, dirname, join } from 'node:path';
import { Uri, window, workspace, type WebviewPanel } from 'vscode';
import type {
  CustomizeHost,
  CustomizePage,
  Form,
  Origin,
} from '../../../webview/customize/messages.js';
import { messageOf } from '../../core/problem.js';
import { answered } from '../answered.js';
import { Coalescer } from '../coalescer.js';
import { withEnding, writeAndOpen } from '../new-file.js';
import { loadPage } from '../panels/page.js';
import type { Services } from '../services.js';

const ENDING = '.metric.md';

export const draftKey = ({ name, file }: Origin): string => `draft:${file ?? name ?? ''}`;

/** A copy goes beside its origin, where its relative paths still hold. */
function folderFor({ selection }: Services, { file }: Origin): string | undefined {
  if (file) return dirname(file);
  const ofDataset = selection.path && workspace.getWorkspaceFolder(Uri.file(selection.path));
  return (ofDataset || workspace.workspaceFolders?.[0])?.uri.fsPath;
}

async function askWhereToSave(folder: string | undefined, name: string): Promise<string> {
  let path = join(folder ?? homedir(), withEnding(name.trim(), ENDING));
  if (!folder) {
    const { fsPath } = await answered(
      window.showSaveDialog({ title: 'Save Metric', defaultUri: Uri.file(path) }),
    );
    path = withEnding(fsPath, ENDING);
    // The dialog has asked about replacing this very file.
    if (path === fsPath) return path;
  }
  if (existsSync(path)) {
    const question = `${basename(path)} already exists. Replace it?`;
    const detail = 'To keep both, cancel and give this metric another name.';
    await answered(window.showWarningMessage(question, { modal: true, detail }, 'Replace'));
  }
  return path;
}

/** Each edit is kept as a draft until it is saved, so hiding, closing and reloading lose nothing. */
export function showForm(services: Services, panel: WebviewPanel, origin: Origin): void {
  const { engine, context } = services;
  const keep = (draft?: Form) => context.workspaceState.update(draftKey(origin), draft);
  const folder = () => folderFor(services, origin) ?? homedir();
  let form: Form | undefined;

  const previews = new Coalescer(async () => {
    if (!form) return;
    const preview = await engine
      .previewMetricForm(form, folder())
      .catch((error) => ({ errors: [messageOf(error)], warnings: [] }));
    void page.show.asEvent(preview);
  });

  const page = loadPage<CustomizePage, CustomizeHost>(panel, context.extensionUri, 'customize', {
    async load() {
      const draft = context.workspaceState.get<Form>(draftKey(origin));
      form = draft ?? (await engine.metricForm(origin));
      if (!form) throw new Error(`${origin.name} no longer has criteria and a rubric.`);
      previews.request(0);
      return { origin, form, edited: Boolean(draft) };
    },
    edit(edited) {
      void keep((form = edited));
      previews.request(0);
    },
    async discard() {
      const question = 'Discard your changes to this form?';
      if (await window.showWarningMessage(question, { modal: true }, 'Discard')) await keep();
    },
    async save(finished, layout) {
      try {
        const text = await engine.metricFormText(finished, folder(), layout);
        await writeAndOpen(await askWhereToSave(folderFor(services, origin), finished.name), text);
        await keep();
        panel.dispose();
      } catch (error) {
        services.showProblems(error);
      }
    },
  });

  const listener = services.workspaces.onDidChange(() => previews.request(0));
  panel.onDidDispose(() => {
    listener.dispose();
    previews.dispose();
  });
}
