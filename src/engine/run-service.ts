import type { DatasetSource } from '../core/dataset/types.js';
import { fileKind, type DefinitionKind } from '../core/files/kinds.js';
import { loadEvaluation } from '../core/files/load.js';
import { readCurrent } from '../core/files/project-files.js';
import type { EvaluationRequest } from '../core/files/request.js';
import { setKey } from '../core/files/write.js';
import { isError, ProblemError, type Problem } from '../core/problem.js';
import { checkFile } from '../core/run/check-file.js';
import { estimateRun, type Estimate } from '../core/run/estimate.js';
import { executeRun, type RunEvent } from '../core/run/execute.js';
import { prepareRun, type RunRequest } from '../core/run/prepare.js';
import type { RunManifest } from '../core/store/manifest.js';
import { columnChoices, withAnswers } from './answers.js';
import type { EngineContext } from './context.js';
import { evalFileFor } from './eval-file.js';
import type { Answers } from './questions.js';

export type RunReply =
  | { runs: RunManifest[]; warnings: Problem[] }
  /** Nothing was run, since it would take more calls than were allowed. */
  | { estimate: Estimate; rowCount: number };

export function runService(context: EngineContext) {
  async function datasetOf(request: EvaluationRequest): Promise<string | undefined> {
    return (await loadEvaluation(request, await context.workspace(request.file))).dataset;
  }

  return {
    datasetOf,

    async columnChoices(dataset: string) {
      const source = await context.source(dataset);
      return columnChoices((await context.scans.current(source)).columns);
    },

    async mappingEdits(file: string, input: string, column: string) {
      const text = await readCurrent(file, await context.workspace(file));
      return setKey(text, fileKind(file) as DefinitionKind, ['column_mapping', input], column);
    },

    async withAnswers(request: RunRequest, answers: Record<string, Answers>) {
      return withAnswers(request, answers, await context.workspace(request.file), context.scans);
    },

    /** Throws what a run would about the dataset's columns, and leaves the judge to later. */
    async requireColumns(request: RunRequest) {
      const workspace = await context.workspace(request.file);
      const profileOf = (source: DatasetSource) => context.scans.complete(source);
      const { problems } = await checkFile(request, workspace, profileOf, true);
      const errors = problems.filter(
        (it) => isError(it) && !['no-judge', 'untrusted'].includes(it.code),
      );
      if (errors.length > 0) throw new ProblemError(errors);
    },

    evalFileFor,

    async run(
      request: RunRequest,
      mostCalls: number,
      onEvent: (event: RunEvent) => void,
      signal: AbortSignal,
    ): Promise<RunReply> {
      const prepared = await prepareRun(request, await context.forRun(request.file, signal));
      const estimate = mostCalls < Infinity ? await estimateRun(prepared) : undefined;
      if (estimate && estimate.calls > mostCalls) return { estimate, rowCount: prepared.rowCount };
      return { runs: await executeRun(prepared, onEvent), warnings: prepared.warnings };
    },
  };
}
