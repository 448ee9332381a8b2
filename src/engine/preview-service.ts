import type { RowPreview, Step } from '../../webview/preview/messages.js';
import type { EvaluationRequest } from '../core/files/request.js';
import { previewRow, tryRow } from '../core/run/preview.js';
import type { EngineContext } from './context.js';
import { hasLongValue, shorten } from './preview/shorten.js';
import { stepsOf } from './preview/steps.js';

/** A step that is unchanged since it was tried shows what was really sent, with its result. */
function withResult(step: Step, tried: Step[]): Step {
  const before = tried.find(({ key }) => key === step.key);
  if (!before || before.basis === step.basis) return before ?? step;
  const { metric, outcome, generation } = before;
  return { ...step, metric, outcome, generation, stale: true };
}

export function previewService(context: EngineContext) {
  const { scans } = context;
  /** The row that was judged last. It stays here, so that keystrokes do not carry it to and fro. */
  let tried: { place: string; steps: Step[] } | undefined;
  const placeOf = (file: string, dataset: string | undefined, row: number) =>
    JSON.stringify([file, dataset, row]);

  return {
    /** A row past the end gives the last one. */
    async previewPrompt(
      request: EvaluationRequest,
      wanted: number,
      whole: boolean,
    ): Promise<RowPreview> {
      const workspace = await context.workspace(request.file);
      let row = wanted;
      let preview = await previewRow(request, row, workspace, scans);
      if (preview.complete && preview.rowCount > 0 && row >= preview.rowCount) {
        row = preview.rowCount - 1;
        preview = await previewRow(request, row, workspace, scans);
      }
      const { dataset, rowCount, complete, problems } = preview;
      const results = tried?.place === placeOf(request.file, dataset, row) ? tried.steps : [];
      const steps = stepsOf(preview).map((step) => withResult(step, results));
      const shortened = !whole && steps.some(({ requests }) => requests.some(hasLongValue));
      return {
        ...{ dataset, row, line: preview.row?.line, rowCount, complete, problems, shortened },
        steps: whole ? steps : steps.map((it) => ({ ...it, requests: it.requests.map(shorten) })),
      };
    },

    /** The next preview of this row has the results. */
    async judgePreviewedRow(request: EvaluationRequest, row: number, signal: AbortSignal) {
      const preview = await tryRow(request, row, await context.forRun(request.file, signal), scans);
      tried = { place: placeOf(request.file, preview.dataset, row), steps: stepsOf(preview) };
    },
  };
}
