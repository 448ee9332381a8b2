import { join } from 'node:path';
import { TextDocument } from 'vscode-languageserver-textdocument';
import { Source } from '../../src/core/files/source.js';
import { Project } from '../../src/server/project.js';
import { jsonl, scratchFolder } from '../support/scratch.js';

const ROWS = [
  { prompt: 'Hi', response: 'Hello', 'Ground Truth': 'Hey', meta: { topic: 'greeting' } },
  { prompt: 'Bye', response: '[x](command:a) ![](http://b) <b>', meta: { topic: 'parting' } },
];

const FILES = {
  'rows.jsonl': jsonl(ROWS),
  'data/more.csv': 'prompt,response\na,b\n',
  'calm.metric.md': '---\ndescription: How calm.\nscale: [0, 1]\n---\n{prompt} {response}',
  'terse.candidate.md': '---\nmodel: a/b\n---\nBe terse: {prompt}',
};

/** Opens text in which `|` marks the cursor, with `rows.jsonl` selected. */
export async function open(marked, name = 'm.metric.md', { files, state } = {}) {
  const root = scratchFolder({ ...FILES, ...files });
  const text = marked.replace('|', '');
  const project = new Project();
  project.setFolders([root]);
  project.setState({ selectedDataset: join(root, 'rows.jsonl'), ...state });
  project.setText(join(root, name), text);
  const analysis = await project.analyse(join(root, name));
  const document = TextDocument.create('', '', 0, text);
  return {
    project,
    analysis,
    cursor: new Source('', marked).position(Math.max(0, marked.replaceAll('\r', '').indexOf('|'))),
    textAt: (range) => document.getText(range),
    apply: (edits) => TextDocument.applyEdits(document, edits),
    /** A location as `name:line:character`. */
    place: ({ uri, range: { start } }) =>
      `${uri.replace(/^.*\//, '')}:${start.line}:${start.character}`,
  };
}
