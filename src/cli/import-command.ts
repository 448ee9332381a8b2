import type { Command } from 'commander';
import { dirname } from 'node:path';
import { isError, type Problem } from '../core/problem.js';
import { EXIT } from './exit-status.js';
import { absolute, workspaceOf } from './options.js';
import { print, printProblems, shortPath } from './terminal.js';

/** The lines of a notebook's file are not those of its cells. */
function inCell(problem: Problem, cells: string[]): Problem {
  let line = problem.range?.start.line;
  for (const [index, cell] of cells.entries()) {
    const { length } = cell.split('\n');
    if (line === undefined) break;
    if (line <= length) {
      const message = `code cell ${index + 1}, line ${line}: ${problem.message}`;
      return { ...problem, range: undefined, message };
    }
    line -= length;
  }
  return problem;
}

async function importFile(file: string, { output }: { output?: string }): Promise<void> {
  const { DatasetScans } = await import('../core/dataset/scans.js');
  const { readText } = await import('../core/text-file.js');
  const { importScript, writeNewFiles } = await import('../core/vertex/python/import/import.js');
  const { notebookCells } = await import('../core/vertex/python/import/notebook.js');
  const { PythonScript } = await import('../core/vertex/python/import/script.js');

  const text = await readText(file);
  const isNotebook = /\.ipynb$/i.test(file);
  const cells = isNotebook ? notebookCells(file, text) : [text];
  const scans = new DatasetScans();
  const { files, problems } = await importScript(
    new PythonScript({ file, cells }),
    output ?? dirname(file),
    {
      workspace: workspaceOf({}, file),
      profileOf: (source) => scans.complete(source),
    },
  );
  printProblems(isNotebook ? problems.map((problem) => inCell(problem, cells)) : problems);
  const written = await writeNewFiles(files);
  for (const path of files.keys())
    print(`${written.includes(path) ? 'Wrote' : 'Unchanged:'} ${shortPath(path)}`);
  process.exitCode = problems.some(isError) ? EXIT.badInput : EXIT.done;
}

export function importCommand(program: Command): void {
  program
    .command('import')
    .description(
      'write metric and eval files from Python for the Vertex AI SDK, without running it',
    )
    .argument('<file>', 'a .py file or a notebook', absolute)
    .option('--output <dir>', 'where the files go (default: beside the Python)', absolute)
    .action(importFile);
}
