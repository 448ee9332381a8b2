import { sep } from 'node:path';
import {
  CodeLens,
  commands,
  Disposable,
  languages,
  Uri,
  workspace,
  type TextDocument,
} from 'vscode';
import { ProblemError, type Problem } from '../../core/problem.js';
import { runEvaluation } from '../run/runner.js';
import type { Services } from '../services.js';
import { PythonCells, SELECTOR } from './document.js';

async function lensesOf({ engine }: Services, document: TextDocument): Promise<CodeLens[]> {
  const isOn = workspace.getConfiguration('evalpad').get('codeLens');
  const cells = isOn ? PythonCells.around(document) : undefined;
  if (!cells) return [];
  return (await engine.pythonLenses(cells.script)).flatMap(({ range, isTask, obstacle }, index) => {
    const place = cells.locate(range);
    const lens = (title: string, command: string, tooltip?: string) =>
      new CodeLens(place.range, { title, command, tooltip, arguments: [document.uri, index] });
    if (place.document !== document) return [];
    if (obstacle)
      return lens('$(info)\u00a0Evalpad cannot run this', 'evalpad.runPython', obstacle);
    return [
      lens(
        '$(play)\u00a0Run',
        'evalpad.runPython',
        'Run it in Evalpad. The Python is not executed.',
      ),
      lens(`Save as ${isTask ? 'eval' : 'metric'} file`, 'evalpad.savePython'),
    ];
  });
}

/** Neither the files that a run is made from nor a notebook's lines can be gone to. */
function placed(problem: Problem, { script, documents }: PythonCells): Problem {
  const isDraft = problem.file?.startsWith(script.file + sep);
  const isCell = problem.file === script.file && documents[0]?.uri.scheme !== 'file';
  if (!isDraft && !isCell) return problem;
  const isSaved = !documents[0]?.isUntitled;
  const advice = isDraft && problem.fixes?.length ? ' Save it as a file to mend that there.' : '';
  return {
    ...problem,
    message: problem.message + advice,
    file: isSaved ? script.file : undefined,
    range: undefined,
  };
}

export function pythonLenses(services: Services): Disposable {
  const { engine } = services;

  type Made = { file: string; problems: Problem[] } | undefined;
  const lensCommand = (
    id: string,
    make: (cells: PythonCells, lens: number) => Promise<Made>,
    use: (file: string) => Thenable<unknown>,
  ) =>
    services.command(id, async (uri: Uri, lens: number) => {
      const cells = PythonCells.around(await workspace.openTextDocument(uri));
      if (!cells) return undefined;
      const located = (problems: Problem[]) => problems.map((each) => placed(each, cells));
      try {
        const made = await make(cells, lens);
        const warnings = made?.problems.filter(({ severity }) => severity === 'warning');
        services.showProblems(located(warnings ?? []));
        return made && (await use(made.file));
      } catch (error) {
        throw error instanceof ProblemError ? new ProblemError(located(error.problems)) : error;
      }
    });

  return Disposable.from(
    languages.registerCodeLensProvider(SELECTOR, {
      provideCodeLenses: (document) => lensesOf(services, document),
    }),
    lensCommand(
      'evalpad.runPython',
      ({ script }, lens) => engine.draftPython(script, lens),
      (file) => runEvaluation(services, file),
    ),
    lensCommand(
      'evalpad.savePython',
      ({ script }, lens) => engine.savePython(script, lens),
      (file) => commands.executeCommand('vscode.open', Uri.file(file), { preview: false }),
    ),
  );
}
