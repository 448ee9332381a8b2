import {
  CompletionItem,
  CompletionItemKind,
  Disposable,
  env,
  languages,
  window,
  type Position,
  type TextDocument,
} from 'vscode';
import { fileKind, isDefinitionKind } from '../../core/files/kinds.js';
import { targetFile } from '../active-file.js';
import type { Services } from '../services.js';
import { pickTemplate, SCHEME } from '../templates/templates.js';
import { pythonDiagnostics } from './diagnostics.js';
import { PythonCells, SELECTOR } from './document.js';
import { pythonLenses } from './lenses.js';

async function complete({ engine }: Services, document: TextDocument, position: Position) {
  const cells = PythonCells.around(document);
  if (!cells) return undefined;
  const found = await engine.pythonCompletions(cells.script, cells.positionIn(document, position));
  return found.map(({ name, text, range, detail, examples }, index) =>
    Object.assign(
      new CompletionItem({ label: name, description: detail }, CompletionItemKind.Field),
      {
        insertText: text,
        range: cells.locate(range).range,
        sortText: String(index).padStart(5, '0'),
        documentation: examples.join('\n\n'),
      },
    ),
  );
}

type Template = { name?: string; file?: string };

/** The item of the view, the file of the menu or of the active tab, or else the user's choice. */
async function templateOf(services: Services, argument?: Template): Promise<Template> {
  if (argument?.name) return argument;
  const file = targetFile(argument);
  if (file && isDefinitionKind(fileKind(file))) return { file };
  const shown = window.activeTextEditor?.document.uri;
  return shown?.scheme === SCHEME
    ? { name: shown.query }
    : pickTemplate(services, 'Copy as Python');
}

async function copyAsPython(services: Services, argument?: Template): Promise<void> {
  const { name, file } = await templateOf(services, argument);
  const path = file ?? services.selection.path ?? services.workspaces.roots()[0]!;
  const { code, warnings } = await services.engine.exportPython(path, file ? undefined : name);
  await env.clipboard.writeText(code);
  window.setStatusBarMessage('$(copy) Copied as Python', 3000);
  services.showProblems(warnings);
}

export function registerPython(services: Services): Disposable {
  return Disposable.from(
    pythonDiagnostics(services),
    pythonLenses(services),
    languages.registerCompletionItemProvider(
      SELECTOR,
      { provideCompletionItems: (document, position) => complete(services, document, position) },
      '{',
    ),
    services.command('evalpad.copyAsPython', (argument?: Template) =>
      copyAsPython(services, argument),
    ),
  );
}
