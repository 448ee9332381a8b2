import type { ComponentChildren } from 'preact';
import { Dropdown, IconButton, TextArea, TextField } from '../shared/controls.js';
import type { Entry, Form } from './messages.js';
import { STARTING_RUBRICS } from './rubrics.js';

interface Props {
  form: Form;
  change: (fields: Partial<Form>) => void;
}

function Section(props: { title: string; hint: string; children: ComponentChildren }) {
  return (
    <section class="stack" aria-label={props.title}>
      <div>
        <h2>{props.title}</h2>
        <p class="muted">{props.hint}</p>
      </div>
      {props.children}
    </section>
  );
}

function Entries(props: {
  noun: 'criterion' | 'grade';
  entries: Entry[];
  onChange: (entries: Entry[]) => void;
  /** The keys are not the user's to choose. */
  fixed?: boolean;
}) {
  const { noun, entries, onChange, fixed } = props;
  const set = (index: number, entry: Entry) => onChange(entries.with(index, entry));
  // A field keeps its first label, so it is named by its place and not by what is typed.
  const placeOf = (index: number) =>
    `${noun === 'grade' ? 'Rubric line' : 'Criterion'} ${index + 1}`;
  const add = () => {
    onChange([...entries, ['', '']]);
    requestAnimationFrame(() => document.getElementById(`${noun}-${entries.length}`)?.focus());
  };
  return (
    <>
      {entries.map(([key, text], index) => (
        <div class={`entry ${noun}`} key={fixed ? key : index}>
          {fixed ? (
            <b>{key}</b>
          ) : (
            <TextField
              hideLabel
              id={`${noun}-${index}`}
              label={`${placeOf(index)}: ${noun === 'grade' ? 'grade' : 'name'}`}
              placeholder={noun === 'grade' ? '' : 'Name'}
              value={key}
              onInput={(typed) => set(index, [typed, text])}
            />
          )}
          <TextArea
            hideLabel
            label={fixed ? `When to choose ${key}` : `${placeOf(index)}: description`}
            value={text}
            onInput={(typed) => set(index, [key, typed])}
          />
          {!fixed && (
            <IconButton
              icon="close"
              label={`Remove ${noun} ${key}`}
              onClick={() => onChange(entries.toSpliced(index, 1))}
            />
          )}
        </div>
      ))}
      {!fixed && (
        <button class="link add" onClick={add}>
          Add a {noun}
        </button>
      )}
    </>
  );
}

function Direction({ form, change }: Props) {
  const grades = form.rubric.map(([grade]) => grade.trim());
  const values = new Set([...grades, form.best].filter((it) => it && !isNaN(Number(it))));
  const options = [
    { value: 'high', label: 'The highest' },
    { value: 'low', label: 'The lowest' },
    ...[...values].map((value) => ({ value, label: value })),
  ];
  return (
    <div class="pair">
      <div class="labelled">
        <span aria-hidden="true">Best grade</span>
        <Dropdown
          label="Best grade"
          value={form.best}
          options={options}
          onChange={(best) => best !== form.best && change({ best })}
        />
      </div>
      <TextField
        label="A row passes at"
        placeholder="Optional, such as >= 4"
        value={form.pass}
        onInput={(pass) => change({ pass })}
      />
    </div>
  );
}

/** The rubric that the other kind had, so that switching back loses nothing. */
const rubrics = { ...STARTING_RUBRICS };

function Kind({ form, change }: Props) {
  const onChange = (kind: Form['kind']) => {
    if (kind === form.kind) return;
    rubrics[form.kind] = form.rubric;
    change({ kind, rubric: rubrics[kind] });
  };
  const options: { value: Form['kind']; label: string }[] = [
    { value: 'pointwise', label: 'Pointwise: grades a response' },
    { value: 'pairwise', label: 'Pairwise: compares two' },
  ];
  return (
    <div class="labelled">
      <span aria-hidden="true">Kind</span>
      <Dropdown label="Kind" value={form.kind} options={options} onChange={onChange} />
    </div>
  );
}

export function Fields({ form, change, isNew }: Props & { isNew: boolean }) {
  const isPair = form.kind === 'pairwise';
  const field = (
    key: 'name' | 'description' | 'inputs' | 'instruction' | 'definition' | 'steps',
  ) => ({
    value: form[key],
    onInput: (value: string) => change({ [key]: value }),
  });
  return (
    <div class="fields stack">
      <section class="stack">
        <div class="pair">
          <TextField label="Metric name" {...field('name')} />
          {isNew && <Kind form={form} change={change} />}
        </div>
        <TextField
          label="Columns shown before the response"
          placeholder="prompt, context"
          {...field('inputs')}
        />
      </section>
      <Section title="Criteria" hint="What the judge looks for. One quality each works best.">
        <Entries
          noun="criterion"
          entries={form.criteria}
          onChange={(criteria) => change({ criteria })}
        />
      </Section>
      <Section
        title="Rubric"
        hint={
          isPair
            ? 'When the judge should choose each side.'
            : 'The grades are numbers. Say what separates each from the next.'
        }
      >
        <Entries
          noun="grade"
          entries={form.rubric}
          fixed={isPair}
          onChange={(rubric) => change({ rubric })}
        />
        {!isPair && <Direction form={form} change={change} />}
      </Section>
      <Section title="Wording" hint="All optional.">
        <TextArea
          label="Instruction"
          placeholder="Replaces the opening words"
          {...field('instruction')}
        />
        <TextArea
          label="Definition"
          placeholder="What is judged, and what is ignored"
          {...field('definition')}
        />
        <TextArea label="Steps" placeholder="One step to a line" {...field('steps')} />
        <TextField
          label="Note for readers"
          placeholder="The judge does not see it"
          {...field('description')}
        />
      </Section>
    </div>
  );
}
