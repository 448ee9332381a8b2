import { mount } from '../shared/mount.js';
import { Icon } from '../shared/controls.js';
import { useSize } from '../shared/hooks.js';
import { Notice } from '../shared/notice.js';
import { DetailPane } from './detail/detail-pane.js';
import { Header } from './header.js';
import './main.css';
import { RunStatus } from './run-status.js';
import { failure, place, refresh, shown } from './state.js';
import { currentTab } from './tabs.js';

/** From this width a row's detail opens beside the table. Under it, the detail covers the page. */
const SIDE_BY_SIDE = 1000;

function Page({ wide }: { wide: boolean }) {
  if (failure.value) {
    return (
      <Notice kind="error">
        <p class="text">{failure.value}</p>
        <button class="link" onClick={refresh}>
          Try again
        </button>
      </Notice>
    );
  }
  if (!shown.value) {
    return (
      <p class="empty" role="status">
        <Icon name="loading" spin /> Opening the run…
      </p>
    );
  }
  const { overview, source } = shown.value;
  const { opened } = place.value;
  const { name, Body } = currentTab(overview);
  return (
    <>
      <main inert={opened !== undefined && !wide}>
        <Header overview={overview} />
        <RunStatus {...shown.value} />
        <div key={source.runIds.join()} id="tab" role="tabpanel" aria-labelledby={`tab-${name}`}>
          <Body overview={overview} />
        </div>
      </main>
      {opened !== undefined && <DetailPane overview={overview} position={opened} covers={!wide} />}
    </>
  );
}

function Frame() {
  const { ref, width } = useSize();
  return (
    <div ref={ref} class="frame">
      <Page wide={width >= SIDE_BY_SIDE} />
    </div>
  );
}

refresh();
mount(<Frame />);
