import { window, workspace, type WebviewPanel } from 'vscode';
import type { CalibrationHost } from '../../../webview/calibration/messages.js';
import type { Subject } from '../../core/calibration/types.js';
import type { RunSource } from '../../core/results/types.js';
import { applyEdits } from '../apply-edits.js';
import type { Services } from '../services.js';
import { chooseLabelColumn, labelColumns } from './label-columns.js';

/** The host's end of the Calibrate tab. */
export function calibrationHost(
  services: Services,
  panel: WebviewPanel,
  source: () => RunSource,
): CalibrationHost {
  const { engine, context, showProblems } = services;
  const subject = (metric: string): Subject => ({
    ...source(),
    metric,
    column: labelColumns(context, source().root).get(metric),
  });
  // Each example is written against the file as the one before left it.
  let adding = Promise.resolve();
  async function addExample(metric: string, id: string): Promise<void> {
    const { file, edits } = await engine.exampleEdits(subject(metric), id);
    if (edits.length === 0) return;
    await applyEdits(file, edits);
    window.setStatusBarMessage(`Added an example to ${workspace.asRelativePath(file)}`, 5000);
  }
  // A page that is hidden or closed is unloaded, and cannot say so itself.
  let isLabelling = false;
  const announce = () => services.labelling.fire(isLabelling && panel.visible);
  panel.onDidChangeViewState(announce);
  panel.onDidDispose(() => services.labelling.fire(false));
  return {
    setLabelling(is) {
      isLabelling = is;
      announce();
    },
    calibration: (metric) => engine.calibrationSummary(subject(metric)),
    chooseLabelColumn: (metric, column) =>
      chooseLabelColumn(context, source().root, metric, column),
    calibrationRows: (metric, cell, count) =>
      engine.calibrationRows(subject(metric), cell ?? undefined, count),
    compareJudges: (metric, group) => engine.calibrationComparison(subject(metric), group),
    labellingTurn: (metric, id, next) =>
      engine.labellingTurn(subject(metric), id ?? undefined, next),
    saveLabel: (metric, id, label) => engine.saveLabel(subject(metric), id, label),
    addExample: (metric, id) =>
      (adding = adding.then(() => addExample(metric, id)).catch(showProblems)),
  };
}
