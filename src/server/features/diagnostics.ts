import { basename } from 'node:path';
import { CodeActionKind, DiagnosticSeverity } from 'vscode-languageserver';
import type { CodeAction, Command, Diagnostic } from 'vscode-languageserver';
import { isError, lineRange, type Problem, type Range } from '../../core/problem.js';
import { lspEdit, lspLocation, lspRange, touches } from '../positions.js';
import type { Analysis } from '../project.js';
import { CONSENT_COMMAND, MAP_COLUMN_COMMAND, SELECT_DATASET_COMMAND } from '../protocol.js';

const SEVERITIES = {
  error: DiagnosticSeverity.Error,
  warning: DiagnosticSeverity.Warning,
  hint: DiagnosticSeverity.Hint,
};

/** LSP's way to say "to the end of the line". */
const LINE_END = 2 ** 31 - 1;

export function toDiagnostic({ code, severity, message, range, related }: Problem): Diagnostic {
  const { start, end } = range ?? lineRange(1);
  const isLine = end.column === 1 && start.line === end.line;
  return {
    source: 'Evalpad',
    code,
    severity: SEVERITIES[severity],
    message,
    range: lspRange({ start, end: isLine ? { ...end, column: LINE_END } : end }),
    relatedInformation: related?.map((place) => ({
      location: lspLocation(place),
      message: place.message,
    })),
  };
}

/** Whatever would stop a run of the file is shown in it, with a link when it lies elsewhere. */
function shownProblems({ file, problems, profile }: Analysis): (Problem & { range: Range })[] {
  const fault = profile?.problems.find(isError);
  return [...problems, ...(fault ? [fault] : [])].flatMap((problem) => {
    const elsewhere = problem.file !== file.file && problem.file;
    if (!elsewhere) return { ...problem, range: problem.range ?? file.firstLine.range };
    if (!isError(problem)) return [];
    const { range } = problem === fault ? file.valueAt(['dataset']) : file.firstLine;
    const related = [{ file: elsewhere, range: problem.range, message: 'In this file' }];
    const message = `${basename(elsewhere)}: ${problem.message}`;
    return { ...problem, range, message, related, fixes: [] };
  });
}

export const diagnostics = (analysis: Analysis): Diagnostic[] =>
  shownProblems(analysis).map(toDiagnostic);

function commandFor(problem: Problem, file: string): Command | undefined {
  const { code, subject } = problem;
  if ((code === 'unknown-column' || code === 'no-responses') && problem.file === file) {
    // Whichever column is chosen, the file gets a mapping: a model is for a run to ask about.
    const missing = { ...problem, code: 'unknown-column' };
    const title = `Choose a column for ${subject}…`;
    return { title, command: MAP_COLUMN_COMMAND, arguments: [missing] };
  }
  if (code === 'no-dataset') return { title: 'Choose a dataset…', command: SELECT_DATASET_COMMAND };
  if (code !== 'needs-consent') return undefined;
  return { title: `Allow ${subject}…`, command: CONSENT_COMMAND, arguments: [subject] };
}

export function quickFixes(analysis: Analysis, range: Range): CodeAction[] {
  const problems = shownProblems(analysis).filter((problem) => touches(problem.range, range));
  return problems.flatMap((problem) => {
    const common = { kind: CodeActionKind.QuickFix, diagnostics: [toDiagnostic(problem)] };
    const actions = (problem.fixes ?? [])
      .filter(({ edits }) => edits.length > 0)
      .map(({ title, edits }, index): CodeAction => {
        const edit = lspEdit(analysis.file.file, edits);
        // With no likely column, what is left turns a placeholder into text: never a safe guess.
        const isPreferred = index === 0 && problem.suggestions?.length !== 0;
        return { ...common, title, edit, isPreferred };
      });
    const command = commandFor(problem, analysis.file.file);
    return command ? [...actions, { ...common, title: command.title, command }] : actions;
  });
}
