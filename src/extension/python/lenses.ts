import { existsSync } from 'node:fs';
import { dirname, sep } from 'node:path';
import {
  CodeLens,
  commands,
  Disposable,
  languages,
  Uri,
  workspace,
  type TextDocument,
} from 'vscode';
import { definitionName } from '../../core/files/kinds.js';
import { problemError, ProblemError, type Problem } from '../../core/problem.js';
import type { RunRequest } from '../../core/run/prepare.js';
import type { PythonDocument } from '../../core/vertex/python/import/script.js';
import { runEvaluation } from '../run/runner.js';
import type { Services } from '../services.js';
import { PythonCells, SELECTOR } from './document.js';

async function lensesOf({ engine }: Services, document: TextDocument): Promise<CodeLens[]> {
  const isOn = workspace.getConfiguration('evalpad').get('codeLens');
  const cells = isOn ? PythonCells.around(document) : undefined;
  if (!cells) return [];
  return (await engine.pythonLenses(cells.script)).flatMap(({ name, range, isTask, obstacle }) => {
    const place = cells.locate(range);
    const lens = (title: string, command: string, tooltip?: string) =>
      new CodeLens(place.range, { title, command, tooltip, arguments: [cells.script.file, name] });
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

async function withFiles<Result>(
  services: Services,
  script: string,
  make: (document: PythonDocument) => Promise<{ file: string; problems: Problem[] }>,
  use: (file: string) => Thenable<Result>,
): Promise<Result> {
  const cells = await PythonCells.at(script);
  if (!cells)
    throw problemError('python-changed', 'This no longer uses the SDK.', { file: script });
  const located = (problems: Problem[]) => problems.map((each) => placed(each, cells));
  try {
    const { file, problems } = await make(cells.script);
    services.showProblems(located(problems.filter(({ severity }) => severity === 'warning')));
    return await use(file);
  } catch (error) {
    throw error instanceof ProblemError ? new ProblemError(located(error.problems)) : error;
  }
}

const run = (services: Services, script: string, name: string, rows?: RunRequest['rows']) =>
  withFiles(
    services,
    script,
    (document) => services.engine.draftPython(document, name),
    (file) => runEvaluation(services, { file, rows }),
  );

const save = (services: Services, script: string, name: string) =>
  withFiles(
    services,
    script,
    (document) => services.engine.savePython(document, name),
    (file) => commands.executeCommand('vscode.open', Uri.file(file), { preview: false }),
  );

/** Repeats a run that came from Python, from the code as it is now. Undefined for any other. */
export function repeatFromPython(services: Services, { file, rows }: RunRequest) {
  const script = dirname(file);
  const isDraft = /\.(py|ipynb)$|[\\/]Untitled-\d+$/i.test(script) && !existsSync(file);
  return isDraft ? run(services, script, definitionName(file), rows) : undefined;
}

export function pythonLenses(services: Services): Disposable {
  return Disposable.from(
    languages.registerCodeLensProvider(SELECTOR, {
      provideCodeLenses: (document) => lensesOf(services, document),
    }),
    services.command('evalpad.runPython', (script: string, name: string) =>
      run(services, script, name),
    ),
    services.command('evalpad.savePython', (script: string, name: string) =>
      save(services, script, name),
    ),
  );
}
