import { mkdir, writeFile } from 'node:fs/promises';
import { existsSync, readFileSync, statSync } from 'node:fs';
import { dirname } from 'node:path';
import { isError, messageOf, problemError, ProblemError, type Problem } from '../../../problem.js';
import { ImportedFiles } from './files.js';
import { PythonMetric } from './metric.js';
import type { Finding } from './reading.js';
import type { PythonScript, Target } from './script.js';
import type { ImportContext } from './task-data.js';
import type { PythonTask } from './task.js';

export interface Imported {
  /** Text by path. */
  files: Map<string, string>;
  problems: Problem[];
}

/** A task needs its metrics too. */
export function findingsOf(target: Target): Finding[] {
  const metrics = target instanceof PythonMetric ? [] : target.custom;
  return [target, ...metrics].flatMap(({ findings }) => findings.list);
}

const isReadable = (target: Target) =>
  findingsOf(target).every(({ severity }) => severity !== 'error');

/** Whether its one metric's file says all of it. */
function isOneMetric(script: PythonScript, task: PythonTask): boolean {
  const [metric] = task.custom;
  const hasMore =
    task.generated.size > 0 || Object.values(task.keys).some((key) => key !== undefined);
  return (
    metric !== undefined &&
    task.metrics.length === 1 &&
    script.tasksOf(metric).length === 1 &&
    !hasMore
  );
}

/** An error replaces a warning about the same thing. */
function problemsOf(script: PythonScript, findings: Finding[]): Problem[] {
  const distinct = new Map<string, Finding>();
  for (const finding of findings) {
    const key = `${finding.start} ${finding.message}`;
    if (distinct.get(key)?.severity !== 'error') distinct.set(key, finding);
  }
  return [...distinct.values()]
    .sort((a, b) => a.start - b.start)
    .map((each) => script.problem(each));
}

/** Files for all that can be read, and problems that name the rest. */
export async function importScript(
  script: PythonScript,
  folder: string,
  context: ImportContext,
): Promise<Imported> {
  if (script.targets.length === 0) {
    const message = 'Found no PointwiseMetric, PairwiseMetric, metric prompt template or EvalTask.';
    throw problemError('nothing-to-import', message, { file: script.file });
  }
  const made = new ImportedFiles(script, folder, context);
  const findings = script.targets.flatMap(findingsOf);
  for (const metric of script.metrics.filter(isReadable)) await made.metric(metric);
  for (const task of script.tasks.filter(
    (each) => isReadable(each) && !isOneMetric(script, each),
  )) {
    const trial = new ImportedFiles(script, folder, context);
    await trial.task(task);
    findings.push(...trial.findings.list);
    if (!trial.findings.hasError) await made.task(task);
  }
  return { files: made.files, problems: problemsOf(script, [...findings, ...made.findings.list]) };
}

function refuseErrors(problems: Problem[]): Problem[] {
  if (problems.some(isError)) throw new ProblemError(problems.filter(isError));
  return problems;
}

const holdsOtherText = (file: string, text: string) =>
  existsSync(file) && (!statSync(file).isFile() || readFileSync(file, 'utf8') !== text);

/**
 * The files of one metric or task; `file` is the one to run or open. To be saved, they take free
 * names beside the script. To be run, they take paths under the script, which no disk can hold.
 */
export async function importTarget(
  script: PythonScript,
  target: Target,
  purpose: 'run' | 'save',
  context: ImportContext,
): Promise<Imported & { file: string }> {
  const isMetric = target instanceof PythonMetric;
  // A metric is run as its task would run it, since that may generate the responses.
  const task = !isMetric ? target : purpose === 'run' ? script.tasksOf(target)[0] : undefined;
  const findings = [...findingsOf(target), ...(task?.findings.list ?? [])];
  refuseErrors(problemsOf(script, findings));
  const made =
    purpose === 'run'
      ? new ImportedFiles(script, script.file, context)
      : new ImportedFiles(script, dirname(script.file), context, holdsOtherText);
  const file = task
    ? await made.task(task, isMetric ? [target] : undefined)
    : await made.metric(target as PythonMetric);
  const problems = refuseErrors(problemsOf(script, [...findings, ...made.findings.list]));
  return { file, files: made.files, problems };
}

/** Writes none if any would replace other text. Gives the paths of those that are new. */
export async function writeNewFiles(files: Map<string, string>): Promise<string[]> {
  const message = 'This file exists with other text, and importing never overwrites.';
  refuseErrors(
    [...files]
      .filter(([file, text]) => holdsOtherText(file, text))
      .map(([file]) => ({ code: 'file-exists', severity: 'error', message, file })),
  );
  const fresh = [...files].filter(([file]) => !existsSync(file));
  for (const [file, text] of fresh) {
    try {
      await mkdir(dirname(file), { recursive: true });
      await writeFile(file, text, { flag: 'wx' });
    } catch (error) {
      throw problemError('unwritable-file', `Cannot write this file: ${messageOf(error)}`, {
        file,
      });
    }
  }
  return fresh.map(([file]) => file);
}
