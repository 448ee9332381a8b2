import { matchingLine } from '../../../src/core/results/conclusion.js';
import type { Sides } from '../../../src/core/results/paired-scores.js';
import type { Overview } from '../../../src/core/results/types.js';
import { Dropdown, IconButton } from '../../shared/controls.js';
import { useAnswer } from '../../shared/hooks.js';
import { Notice } from '../../shared/notice.js';
import { go, host, place, revision } from '../state.js';
import { Changes } from './changes.js';
import './compare.css';
import { DifferenceCard } from './difference-card.js';
import { Moves } from './moves.js';

function SidePicker({ overview: { runs }, sides }: { overview: Overview; sides: Sides }) {
  const [a, b] = sides;
  const options = runs.map(({ label }, run) => ({ value: String(run), label }));
  const side = (letter: string, run: number, choose: (run: number) => Sides) =>
    runs.length > 2 ? (
      <Dropdown
        label={`Run ${letter}`}
        value={String(run)}
        options={options}
        onChange={(value) => go({ sides: choose(Number(value)) })}
      />
    ) : (
      <strong class="clip">{runs[run]!.label}</strong>
    );
  return (
    <div class="line sides">
      {side('B', b, (run) => [run === a ? b : a, run])}
      <span class="muted">against</span>
      {side('A', a, (run) => [run, run === b ? a : b])}
      <IconButton icon="arrow-swap" label="Swap the two" onClick={() => go({ sides: [b, a] })} />
    </div>
  );
}

export function CompareTab({ overview }: { overview: Overview }) {
  const { sides: wanted = [0, 1], movedMetric } = place.value;
  const ask = async () => ({ sides: wanted, ...(await host.compare(wanted)) });
  const { value, error } = useAnswer(ask, [...wanted, revision.value]);
  if (!value) return <div class="scrolling">{error && <Notice kind="error">{error}</Notice>}</div>;
  const { sides, matching, metrics, changes, cautions } = value;
  const labels = sides.map((run) => overview.runs[run]!.label) as [string, string];
  const moved = metrics.filter(({ better, worse }) => better + worse > 0);
  const names = moved.map(({ metric }) => metric.name);
  const metric = names.find((name) => name === movedMetric) ?? names[0];
  return (
    <div class="scrolling stack compare">
      <div class="line wrapping">
        <SidePicker overview={overview} sides={wanted} />
        <span class="muted">{matchingLine(matching)}</span>
      </div>
      {cautions.length > 0 && (
        <Notice kind="warning">
          {cautions.map((caution) => (
            <p>{caution}</p>
          ))}
        </Notice>
      )}
      <div class="differences">
        {metrics.map((compared) => (
          <DifferenceCard compared={compared} label={labels[1]} />
        ))}
      </div>
      <div class="causes">
        <Changes changes={changes} labels={labels} />
        {metric !== undefined && (
          <Moves overview={overview} sides={sides} metric={metric} names={names} />
        )}
      </div>
    </div>
  );
}
