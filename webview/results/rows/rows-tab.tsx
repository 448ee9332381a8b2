import type { Overview } from '../../../src/core/results/types.js';
import { place } from '../state.js';
import { RowTable } from './row-table.js';
import './rows.css';
import { Summary } from './summary.js';
import { Toolbar } from './toolbar.js';

export function RowsTab({ overview }: { overview: Overview }) {
  return (
    <>
      {!place.value.summaryHidden && <Summary overview={overview} />}
      <Toolbar overview={overview} />
      <RowTable overview={overview} />
    </>
  );
}
