import { mount } from '../shared/mount.js';
import { signal } from '@preact/signals';
import { messageOf } from '../../src/core/problem.js';
import { connectToHost, saveState } from '../shared/bridge.js';
import { Button } from '../shared/controls.js';
import { Notice } from '../shared/notice.js';
import { RequestView } from '../shared/request-view.js';
import './customize.css';
import { Fields } from './fields.js';
import type { CustomizeHost, CustomizePage, Form, FormPreview } from './messages.js';

const state = signal<Awaited<ReturnType<CustomizeHost['load']>>>();
const preview = signal<FormPreview>({ errors: [], warnings: [] });
const host = connectToHost<CustomizeHost, CustomizePage>({
  show: (next) => (preview.value = next),
});

async function load(): Promise<void> {
  try {
    state.value = await host.load();
    saveState(state.value.origin);
  } catch (error) {
    preview.value = { errors: [messageOf(error)], warnings: [] };
  }
}

function change(fields: Partial<Form>): void {
  const before = state.value!;
  const form = { ...before.form, ...fields };
  state.value = { ...before, form, edited: true };
  void host.edit(form);
}

function Problems() {
  const { errors, warnings } = preview.value;
  return (
    <>
      {errors.map((text) => (
        <Notice kind="error">{text}</Notice>
      ))}
      {warnings.map((text) => (
        <Notice kind="warning">{text}</Notice>
      ))}
    </>
  );
}

function Prompt() {
  const { prompt, dataset } = preview.value;
  return (
    <aside class="stack" aria-label="Prompt">
      <div>
        <h2>What the judge is sent</h2>
        <p class="muted">
          {dataset ? `For the first row of ${dataset}.` : 'A row fills the marked places.'}
        </p>
      </div>
      <Problems />
      {prompt && 'request' in prompt && <RequestView {...prompt} />}
    </aside>
  );
}

function Actions({ form, edited }: { form: Form; edited: boolean }) {
  const disabled = preview.value.errors.length > 0;
  return (
    <>
      {edited && (
        <button class="link" onClick={() => void host.discard().then(load)}>
          Discard changes
        </button>
      )}
      <Button
        secondary
        title="Saves the whole prompt as a free-form metric file, and opens it"
        disabled={disabled}
        onClick={() => host.save(form, 'free-form')}
      >
        Edit as text
      </Button>
      <Button icon="save" disabled={disabled} onClick={() => host.save(form, 'guided')}>
        Save metric
      </Button>
    </>
  );
}

function Customize() {
  if (!state.value) return <Problems />;
  const { origin, form, edited } = state.value;
  return (
    <>
      <header class="line">
        <h1 class="grow clip">{origin.name ? `Customize ${origin.name}` : 'New metric'}</h1>
        <Actions form={form} edited={edited} />
      </header>
      <main>
        <Fields form={form} change={change} isNew={!origin.name} />
        <Prompt />
      </main>
    </>
  );
}

mount(<Customize />);
void load();
