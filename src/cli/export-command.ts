import { Option, type Command } from 'commander';
import { requestOf, withEvaluationOptions, workspaceOf, type EvaluationFlags } from './options.js';
import { print, printProblems } from './terminal.js';

async function exportFile(target: string, flags: EvaluationFlags): Promise<void> {
  const { DatasetScans } = await import('../core/dataset/scans.js');
  const { exportPython, predefinedRequest } =
    await import('../core/vertex/python/export/export.js');
  const request = { ...requestOf(target, flags), ...predefinedRequest(target) };
  const workspace = workspaceOf(flags, predefinedRequest(target) ? undefined : request.file);
  const { code, warnings } = await exportPython(
    request,
    workspace,
    new DatasetScans(),
    process.cwd(),
  );
  printProblems(warnings);
  print(code.trimEnd());
}

export function exportCommand(program: Command): void {
  const command = program
    .command('export')
    .description('print a file, or a predefined metric, as a program for the Vertex AI SDK')
    .argument('<file|name>')
    .addOption(new Option('--to <language>').choices(['python']).default('python'));
  withEvaluationOptions(command).action(exportFile);
}
