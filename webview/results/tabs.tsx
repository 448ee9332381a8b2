import type { FunctionComponent } from 'preact';
import type { Overview } from '../../src/core/results/types.js';
import { CalibrateTab, judgeMetricsOf } from '../calibration/calibrate-tab.js';
import { CompareTab } from './compare/compare-tab.js';
import type { TabName } from './messages.js';
import { RowsTab } from './rows/rows-tab.js';
import { SetupTab } from './setup-tab.js';
import { go, place } from './state.js';

interface Tab {
  name: TabName;
  title: string;
  Body: FunctionComponent<{ overview: Overview }>;
  applies?: (overview: Overview) => boolean;
}

/** Every tab of the page, in order. */
const TABS: Tab[] = [
  { name: 'rows', title: 'Results', Body: RowsTab },
  { name: 'compare', title: 'Compare', Body: CompareTab, applies: ({ runs }) => runs.length > 1 },
  {
    name: 'calibrate',
    title: 'Calibrate',
    Body: CalibrateTab,
    applies: (overview) => judgeMetricsOf(overview).length > 0,
  },
  { name: 'setup', title: 'Setup', Body: SetupTab },
];

const tabsOf = (overview: Overview) => TABS.filter(({ applies }) => applies?.(overview) ?? true);

export const currentTab = (overview: Overview): Tab =>
  tabsOf(overview).find(({ name }) => name === place.value.tab) ?? (TABS[0] as Tab);

export function TabList({ overview }: { overview: Overview }) {
  const tabs = tabsOf(overview);
  const current = currentTab(overview);
  const show = ({ name }: Tab) => {
    go({ tab: name, opened: undefined });
    document.getElementById(`tab-${name}`)?.focus();
  };
  const onKeyDown = ({ key }: KeyboardEvent) => {
    const by = key === 'ArrowRight' ? 1 : key === 'ArrowLeft' ? -1 : 0;
    if (by) show(tabs.at((tabs.indexOf(current) + by) % tabs.length) as Tab);
  };
  return (
    <div class="tabs" role="tablist" aria-label="Views of the run" onKeyDown={onKeyDown}>
      {tabs.map((tab) => (
        <button
          key={tab.name}
          id={`tab-${tab.name}`}
          role="tab"
          aria-controls="tab"
          aria-selected={tab === current}
          tabIndex={tab === current ? 0 : -1}
          onClick={() => show(tab)}
        >
          {tab.title}
        </button>
      ))}
    </div>
  );
}
