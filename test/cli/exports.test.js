import { XMLParser, XMLValidator } from 'fast-xml-parser';
import { marked } from 'marked';
import assert from 'node:assert/strict';
import { linkSync } from 'node:fs';
import { join } from 'node:path';
import Papa from 'papaparse';
import { jsonl } from '../support/scratch.js';
import { metricFile, useProjects, verdict } from './project.js';

const HOSTILE = [
  '=HYPERLINK("http://example.invalid")',
  '<script>alert(1)</script><img src=x>',
  '![x](http://example.invalid/x.png) [run](command:evil) | cell\n# heading',
  '\u001b[2J\u009b\u0000 ]]> &amp; "quoted"',
  '-1',
];

describe('exports', () => {
  const project = useProjects();
  const files = {
    'rows.jsonl': jsonl(HOSTILE.map((response) => ({ response }))),
    'm.metric.md': metricFile('pass: ">= 3"'),
  };

  /** The judge repeats each hostile cell as its explanation, and fails the first row. */
  async function exported(extension) {
    const reply = ({ prompt }) => {
      const index = HOSTILE.findIndex((text) => prompt.includes(`this: ${text}`));
      return verdict(index === 0 ? 1 : 5, HOSTILE[index]);
    };
    const { command, read } = await project(files, { reply });
    assert.equal((await command('run', 'm.metric.md', '--output', `out.${extension}`)).status, 0);
    return read(`out.${extension}`);
  }

  it("keeps the dataset's columns first, and its numbers as written, in JSONL", async () => {
    const line = '{"id":12345678901234567890,"response":1.50,"reference":"1.50"';
    const { run, read } = await project({ 'rows.jsonl': `${line}}\n` });
    await run('rows.jsonl', '--metric', 'exact_match');
    assert.equal(read('out.jsonl'), `${line},"exact_match/score":1,"exact_match/error":null}\n`);
  });

  it('heads the text of each row with its own name in Markdown', async () => {
    const { command, read } = await project({
      'rows.jsonl': jsonl([{ prompt: 'Why?', prediction: 'So.' }]),
      'both.metric.md': metricFile('', '<prompt> <prediction>'),
      'asked.metric.md': metricFile('', '<prompt>'),
    });
    await command('run', 'both.metric.md', '--output', 'both.md');
    await command('run', 'asked.metric.md', '--output', 'asked.md');
    assert.match(read('both.md'), /\| row \| prediction \|[^]*\| So\. \|/);
    assert.match(read('asked.md'), /\| row \| prompt \|[^]*\| Why\? \|/);
  });

  it('gives a spreadsheet no formula to run', async () => {
    const { data } = Papa.parse(await exported('csv'), { header: true, skipEmptyLines: true });
    const expected = [`'${HOSTILE[0]}`, ...HOSTILE.slice(1)];
    assert.deepEqual(
      data.map((row) => row.response),
      expected,
    );
    assert.equal(data[0]['m/explanation'], expected[0]);
  });

  it('keeps text as text in Markdown', async () => {
    const html = marked(await exported('md'));
    assert.doesNotMatch(html, /<(a|img|script|h1)\b/);
    assert.match(html, /&lt;script&gt;alert\(1\)/);
    assert.equal(html.match(/<td>/g).length, 5 + 3 * HOSTILE.length);
  });

  it('writes one HTML page with its plots, and nothing to run or fetch', async () => {
    const html = await exported('html');
    assert.match(html, /class="chart histogram"/);
    assert.match(html, /&lt;script>alert\(1\)/);
    assert.doesNotMatch(html, /<(a|img|script|link)\b|url\(/);
  });

  it('writes well-formed JUnit, with a failure for each row that does not pass', async () => {
    const xml = await exported('xml');
    assert.equal(XMLValidator.validate(xml), true);
    assert.doesNotMatch(xml, /[^\P{Cc}\n\u009b]/u);
    const options = { ignoreAttributes: false, attributeNamePrefix: '', htmlEntities: true };
    const suite = new XMLParser(options).parse(xml).testsuites.testsuite;
    assert.deepEqual([suite.tests, suite.failures, suite.errors], ['5', '1', '0']);
    assert.equal(suite.testcase[0].failure['#text'], HOSTILE[0]);
  });

  it('lets no cell drive the terminal', async () => {
    const { command } = await project(files);
    const { stdout } = await command('preview', 'm.metric.md', '--row', '4');
    assert.match(stdout, /␛\[2J/);
    assert.doesNotMatch(stdout, /[^\P{Cc}\n]/u);
  });

  for (const output of [
    'rows.jsonl',
    'link.jsonl',
    'm.metric.md',
    'rows.jsonl.labels.jsonl',
    'o.txt',
  ]) {
    it(`refuses to write ${output}, before any call`, async () => {
      const { command, read, folder, standIn } = await project(files);
      linkSync(join(folder, 'rows.jsonl'), join(folder, 'link.jsonl'));
      const { status } = await command('run', 'm.metric.md', '--output', output);
      assert.deepEqual([status, standIn.requests.length], [2, 0]);
      for (const [name, text] of Object.entries(files)) assert.equal(read(name), text);
    });
  }
});
