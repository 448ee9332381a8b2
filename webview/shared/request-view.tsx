import type { ComponentChildren } from 'preact';
import type { ModelRequest } from '../../src/core/models/types.js';
import type { Mark } from '../../src/core/template/fill.js';
import './request-view.css';

function marked(text: string, marks: Mark[]): ComponentChildren[] {
  const pieces = marks.flatMap(({ name, start, end }, index) => [
    text.slice(marks[index - 1]?.end ?? 0, start),
    <mark title={name} data-name={name}>
      {text.slice(start, end)}
    </mark>,
  ]);
  return [...pieces, text.slice(marks.at(-1)?.end ?? 0)];
}

function Part({ label, children }: { label: string; children: ComponentChildren }) {
  return (
    <section aria-label={label}>
      <div class="caption">{label}</div>
      <pre class="box code text">{children}</pre>
    </section>
  );
}

function Json({ label, value }: { label: string; value: unknown }) {
  return (
    <details>
      <summary class="caption">{label}</summary>
      <pre class="box code text">{JSON.stringify(value, null, 2)}</pre>
    </details>
  );
}

/** All that a model is sent, with the values that were filled in marked. */
export function RequestView({ request, marks = [] }: { request: ModelRequest; marks?: Mark[] }) {
  const { model, system, messages, config, schema, tools } = request;
  const settings = Object.entries(config).map(([key, value]) => `${key} ${JSON.stringify(value)}`);
  return (
    <div class="request stack">
      {system != null && <Part label="System">{system}</Part>}
      {messages.map(({ role, text }, index) => (
        <Part label={role === 'user' ? 'User' : 'Assistant'}>
          {index === messages.length - 1 ? marked(text, marks) : text}
        </Part>
      ))}
      {tools && <Json label="Tools" value={tools} />}
      {schema && <Json label="Reply schema" value={schema} />}
      <p class="muted text">{[model, ...settings].filter(Boolean).join(' · ')}</p>
    </div>
  );
}
