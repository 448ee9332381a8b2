import { window, type Disposable, type TextDocument, type TextEditor } from 'vscode';
import { messageOf } from '../../core/problem.js';
import { Coalescer } from '../coalescer.js';
import type { Services } from '../services.js';
import type { ChipPainter } from './chip-painter.js';

/** Lines drawn beyond each end of the view, so that scrolling meets them ready. */
const MARGIN = 80;

function linesAround({ visibleRanges, document }: TextEditor, margin: number): [number, number][] {
  const last = visibleRanges.length - 1;
  return visibleRanges.map(({ start, end }, i) => [
    Math.max(1, start.line + 1 - (i === 0 ? margin : 0)),
    Math.min(document.lineCount, end.line + 1 + (i === last ? margin : 0)),
  ]);
}

/** Keeps the scores of one dataset's editors up to date. The engine holds them; this only draws. */
export class ScoredDocument implements Disposable {
  private hasScores = false;
  private needsUpdate = true;
  private widths: number[] = [];
  private readonly drawn = new WeakMap<TextEditor, Set<number>>();
  private readonly work = new Coalescer(() =>
    this.draw().catch((error) => this.services.log.warn(`Inline scores: ${messageOf(error)}`)),
  );

  constructor(
    private readonly document: TextDocument,
    private readonly services: Services,
    private readonly painter: ChipPainter,
  ) {}

  update(delay = 0): void {
    this.needsUpdate = true;
    this.work.request(delay);
  }

  /** A new run may have other metrics, and so other widths. */
  resetWidths(): void {
    this.widths = [];
  }

  scrolled(editor: TextEditor): void {
    const drawn = this.drawn.get(editor);
    const ends = linesAround(editor, MARGIN / 2).flat();
    if (this.hasScores && !ends.every((line) => drawn?.has(line))) this.work.request(0);
  }

  private get editors(): TextEditor[] {
    return window.visibleTextEditors.filter(({ document }) => document === this.document);
  }

  private async draw(): Promise<void> {
    const { document, painter, services } = this;
    const { version, uri } = document;
    // An answer about older text would put scores on the wrong lines; a newer one is on its way.
    const isCurrent = () => document.version === version && !this.work.isDisposed;
    if (this.needsUpdate) {
      this.needsUpdate = false;
      const marks = await services.engine.updateScores(uri.fsPath);
      this.hasScores = marks !== undefined;
      if (!isCurrent()) return;
      for (const editor of this.editors) {
        if (marks) painter.paintRuler(editor, marks);
        else painter.clear(editor);
      }
    }
    for (const editor of this.hasScores ? this.editors : []) {
      const ranges = linesAround(editor, MARGIN);
      const scored = await services.engine.scoresWithin(uri.fsPath, ranges);
      if (!isCurrent()) return;
      const lines = ranges.flatMap(([first, last]) =>
        Array.from({ length: last - first + 1 }, (_, i) => first + i),
      );
      painter.paint(editor, lines, scored, this.widths);
      this.drawn.set(editor, new Set(lines));
    }
  }

  dispose(): void {
    this.work.dispose();
    for (const editor of this.editors) this.painter.clear(editor);
    this.services.engine.releaseScores(this.document.uri.fsPath).catch(() => {});
  }
}
