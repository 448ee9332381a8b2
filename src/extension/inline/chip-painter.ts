import {
  DecorationRangeBehavior,
  Disposable,
  OverviewRulerLane,
  ThemeColor,
  window,
  type DecorationOptions,
  type TextEditor,
} from 'vscode';
import type { Chip, ChipTone } from '../../engine/inline/chips.js';
import type { RulerMarks, ScoredLine } from '../../engine/inline/dataset-scores.js';
import { lineStart } from '../ranges.js';

/** More would push the row itself out of view. The hover has them all. */
const MOST_CHIPS = 4;

const COLOURS: Record<ChipTone, string> = {
  good: 'evalpad.goodScore',
  middling: 'evalpad.middlingScore',
  bad: 'evalpad.lowScore',
  unscored: 'evalpad.unscored',
  neutral: 'descriptionForeground',
  stale: 'disabledForeground',
};

function fitted(chips: Chip[]): Chip[] {
  if (chips.length <= MOST_CHIPS) return chips;
  const rest = chips.slice(MOST_CHIPS - 1);
  const low = rest.filter(({ tone }) => tone === 'bad' || tone === 'unscored');
  const text = `+${rest.length}${low.length > 0 ? ` (${low.length} low)` : ''}`;
  return [...chips.slice(0, MOST_CHIPS - 1), { text, tone: low[0]?.tone ?? 'neutral' }];
}

const rulerType = (tone: keyof RulerMarks) =>
  window.createTextEditorDecorationType({
    overviewRulerColor: new ThemeColor(COLOURS[tone]),
    overviewRulerLane: OverviewRulerLane.Left,
  });

/** Draws scores before the start of each line, where a long row cannot push them off screen. */
export class ChipPainter implements Disposable {
  // The editor orders decorations at one position by their keys.
  private readonly columns = Array.from({ length: MOST_CHIPS }, () =>
    window.createTextEditorDecorationType({
      rangeBehavior: DecorationRangeBehavior.ClosedClosed,
      before: { margin: '0 1ch 0 0' },
    }),
  ).sort((a, b) => (a.key < b.key ? -1 : 1));

  private readonly ruler = { bad: rulerType('bad'), unscored: rulerType('unscored') };

  /** Lines without scores get blanks, and `widths` only grows, so that the text stays put. */
  paint(editor: TextEditor, lines: number[], scored: ScoredLine[], widths: number[]): void {
    const chipsAt = new Map(scored.map(({ line, chips }) => [line, fitted(chips)]));
    for (const chips of chipsAt.values()) {
      chips.forEach(({ text }, i) => (widths[i] = Math.max(widths[i] ?? 0, text.length + 1)));
    }
    this.columns.forEach((type, i) => {
      const decorate = (line: number): DecorationOptions => {
        const { text, tone } = chipsAt.get(line)?.[i] ?? { text: '', tone: 'neutral' };
        const before = {
          contentText: text || '\u00a0',
          width: `${widths[i]}ch`,
          color: new ThemeColor(COLOURS[tone]),
          fontStyle: tone === 'stale' ? 'italic' : 'normal',
          backgroundColor: text ? new ThemeColor('evalpad.scoreBackground') : undefined,
        };
        return { range: lineStart(line), renderOptions: { before } };
      };
      editor.setDecorations(type, widths[i] ? lines.map(decorate) : []);
    });
  }

  paintRuler(editor: TextEditor, marks: RulerMarks): void {
    editor.setDecorations(this.ruler.bad, marks.bad.map(lineStart));
    editor.setDecorations(this.ruler.unscored, marks.unscored.map(lineStart));
  }

  clear(editor: TextEditor): void {
    for (const type of this.types) editor.setDecorations(type, []);
  }

  dispose(): void {
    Disposable.from(...this.types).dispose();
  }

  private get types() {
    return [...this.columns, ...Object.values(this.ruler)];
  }
}
