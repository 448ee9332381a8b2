import {
  definitionText,
  mappingOf,
  settingsOf,
  type Definition,
} from '../../src/core/results/definitions.js';
import { provenance } from '../../src/core/results/run-facts.js';
import type { Overview, RunOverview } from '../../src/core/results/types.js';
import { fileName } from '../../src/core/short-text.js';
import { host } from './state.js';

function Facts({ facts }: { facts: [string, string][] }) {
  return (
    <dl class="pairs">
      {facts
        .filter(([, value]) => value)
        .map(([label, value]) => (
          <>
            <dt>{label}</dt>
            <dd class="text">{value}</dd>
          </>
        ))}
    </dl>
  );
}

function DefinitionView({ role, definition }: { role: string; definition: Definition }) {
  const { name, file } = definition;
  const text = definitionText(definition);
  const mapping = [...mappingOf(definition)].map(([input, column]) => `${input}: ${column}`);
  return (
    <section class="box stack">
      <div class="line">
        <span class="caption">{role}</span>
        <h3 class="clip grow">{name}</h3>
        {file && (
          <button class="link clip" title={file} onClick={() => void host.openFile(file)}>
            {fileName(file)}
          </button>
        )}
      </div>
      <Facts facts={[...settingsOf(definition), ['column_mapping', mapping.join('\n')]]} />
      {text && (
        <details>
          <summary class="muted">
            {definition.kind === 'code' ? 'Code' : 'Template'} as it was run
          </summary>
          <pre class="code text">{text}</pre>
        </details>
      )}
    </section>
  );
}

function RunSetup({ manifest, label, costs, titled }: RunOverview & { titled: boolean }) {
  const { plan } = manifest;
  return (
    <section class="stack" aria-label={label}>
      {titled && <h2>{label}</h2>}
      <Facts facts={[...provenance(manifest), ['Usage', costs.join('\n')]]} />
      {plan.candidate && <DefinitionView role="Candidate" definition={plan.candidate} />}
      {plan.baseline && <DefinitionView role="Baseline" definition={plan.baseline} />}
      {plan.metrics.map((metric) => (
        <DefinitionView role="Metric" definition={metric} />
      ))}
    </section>
  );
}

/** What produced the runs, from the store alone: the files may have changed since. */
export function SetupTab({ overview: { runs } }: { overview: Overview }) {
  return (
    <div class="scrolling setups">
      {runs.map((run) => (
        <RunSetup {...run} titled={runs.length > 1} />
      ))}
    </div>
  );
}
