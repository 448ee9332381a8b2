import { counted, formatCount } from '../../../src/core/report/format.js';
import { formatDuration } from '../../../src/core/results/run-facts.js';
import type { Field } from '../../../src/core/results/types.js';
import { host, place } from '../state.js';
import type { Piece } from './word-diff.js';

interface Props {
  field: Field;
  /** The text as a word diff gives it, and whether its marked words were added or removed. */
  diff?: { pieces: Piece[]; Change: 'ins' | 'del' };
}

function DiffText({ pieces, Change }: NonNullable<Props['diff']>) {
  return pieces.map(({ text, changed }) => {
    const words = text.trimEnd();
    return changed ? [<Change>{words}</Change>, text.slice(words.length)] : text;
  });
}

function costOf({ latencyMs, tokens }: Field): string {
  const thinking = tokens?.thinking ? ` (${formatCount(tokens.thinking)} thinking)` : '';
  const used = tokens && `${counted(tokens.input, 'token')} in, ${formatCount(tokens.output)} out`;
  const took = latencyMs === undefined ? '' : formatDuration(latencyMs);
  return [took, used && used + thinking].filter(Boolean).join(' · ');
}

export function FieldView({ field, diff }: Props) {
  const { id, label, text, length, missing, json } = field;
  const openWhole = () => void host.openText(place.value.opened!, id, label);
  return (
    <section class="field" aria-label={label}>
      <div class="line">
        <h3 class="clip">{label}</h3>
        <span class="muted cost">{costOf(field)}</span>
      </div>
      <div class={`box text ${json ? 'code' : ''} ${missing || !text ? 'pending' : ''}`}>
        {diff && text ? <DiffText {...diff} /> : text || 'Empty'}
      </div>
      {length > text.length && (
        <button class="link" onClick={openWhole}>
          Open all {formatCount(length)} characters
        </button>
      )}
    </section>
  );
}
