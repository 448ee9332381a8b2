import { useEffect } from 'preact/hooks';
import { sliceLabel } from '../../../src/core/report/charts/slice.js';
import { counted, formatCount } from '../../../src/core/report/format.js';
import type { Overview, RowFilter } from '../../../src/core/results/types.js';
import { canFail } from '../../../src/core/run/grading.js';
import { isJudged } from '../../../src/core/run/plan.js';
import { Icon, IconButton, TextField } from '../../shared/controls.js';
import { useAnswer } from '../../shared/hooks.js';
import { loaded } from '../row-window.js';
import { ask, go, host, place, query } from '../state.js';

const FILTERS: { name: RowFilter; label: string; title: string }[] = [
  {
    name: 'failed',
    label: 'Failed',
    title:
      'Rows that miss a metric’s pass mark, or else lose a pair or get the worse of two grades',
  },
  { name: 'unscored', label: 'Unscored', title: 'Rows that a metric gave no score' },
  { name: 'unsure', label: 'Unsure', title: 'Rows whose samples, or whose two orders, disagree' },
];

function findShortcut(event: KeyboardEvent): void {
  const search = document.getElementById('search');
  const find = (event.ctrlKey || event.metaKey) && !event.shiftKey && event.key === 'f';
  if (!find && (event.key !== '/' || event.target === search)) return;
  event.preventDefault();
  search?.focus();
}

function leaveSearch({ key }: KeyboardEvent): void {
  if (key === 'Escape') ask({ search: undefined });
  if (key === 'Enter' || key === 'ArrowDown') document.getElementById('rows')?.focus();
}

function SliceChip({ overview }: { overview: Overview }) {
  const { slice } = query.value;
  const run = slice && overview.runs[slice.run];
  const metric = run?.manifest.plan.metrics.find(({ name }) => name === slice?.metric);
  if (!slice || !metric) return null;
  const owner = overview.runs.length > 1 ? `${run?.label} · ` : '';
  const label = `${owner}${metric.name}: ${sliceLabel(metric, slice.slice)}`;
  return (
    <button
      class="chip active"
      aria-label={`Remove the filter ${label}`}
      onClick={() => ask({ slice: undefined })}
    >
      <span class="clip">{label}</span> <Icon name="close" />
    </button>
  );
}

export function Toolbar({ overview }: { overview: Overview }) {
  useEffect(() => {
    addEventListener('keydown', findShortcut);
    return () => removeEventListener('keydown', findShortcut);
  }, []);
  const { search = '', filter, slice } = query.value;
  const { summaryHidden } = place.value;
  const { runs } = overview;
  // Counting reads every score, so it waits for the rows that are on screen.
  const count = async () => loaded.value && host.counts();
  const { value: counts } = useAnswer(count, [loaded.value?.revision]);
  const metrics = runs.flatMap(({ manifest }) => manifest.plan.metrics);
  // "Failed 0" would vouch for rows that nothing could have failed.
  const applies = { failed: metrics.some(canFail), unscored: true, unsure: metrics.some(isJudged) };
  const narrowed = search || filter || slice;
  return (
    <div class="toolbar">
      <div class="line">
        <div class="grow" onKeyDown={leaveSearch}>
          <TextField
            id="search"
            label="Search rows"
            hideLabel
            icon="search"
            placeholder="Search"
            value={search}
            onInput={(text) => ask({ search: text || undefined })}
          />
        </div>
        {FILTERS.filter(({ name }) => applies[name] || name === filter).map(
          ({ name, label, title }) => (
            <button
              class={`chip ${filter === name ? 'active' : ''}`}
              title={title}
              aria-pressed={filter === name}
              disabled={counts?.[name] === 0 && filter !== name}
              onClick={() => ask({ filter: filter === name ? undefined : name })}
            >
              {label} <span class="tally">{counts && formatCount(counts[name])}</span>
            </button>
          ),
        )}
        <IconButton
          icon={summaryHidden ? 'chevron-down' : 'chevron-up'}
          label={summaryHidden ? 'Show the summary' : 'Hide the summary'}
          onClick={() => go({ summaryHidden: !summaryHidden })}
        />
      </div>
      <div class={narrowed ? 'line' : 'screen-reader'}>
        <span class="muted matches" role="status">
          {narrowed &&
            loaded.value &&
            `${formatCount(loaded.value.total)} of ${counted(runs[0]!.manifest.rowCount, 'row')}`}
        </span>
        <SliceChip overview={overview} />
        {narrowed && (
          <button
            class="link"
            onClick={() => ask({ search: undefined, filter: undefined, slice: undefined })}
          >
            Show all
          </button>
        )}
      </div>
    </div>
  );
}
