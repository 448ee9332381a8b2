import assert from 'node:assert/strict';
import { existsSync, readdirSync } from 'node:fs';
import { posix } from 'node:path';
import { read } from './pages.js';

const urlOf = (path) => new URL(`../../${path}`, import.meta.url);
const docs = readdirSync(urlOf('docs')).filter((name) => name.endsWith('.md'));
const PAGES = [
  'README.md',
  'CHANGELOG.md',
  'examples/README.md',
  ...docs.map((it) => `docs/${it}`),
];

const proseOf = (page) => read(page).replace(/^```[^]*?^```/gm, '');

/** As GitHub makes them. */
const anchorsOf = (page) =>
  [...proseOf(page).matchAll(/^#+ (.*)/gm)].map(([, heading]) =>
    heading
      .toLowerCase()
      .replace(/[^\p{L}\p{N} _-]/gu, '')
      .replaceAll(' ', '-'),
  );

function resolves(page, link) {
  const [path, anchor] = link.split('#');
  const target = path ? posix.join(posix.dirname(page), path) : page;
  return existsSync(urlOf(target)) && (!anchor || anchorsOf(target).includes(anchor));
}

describe('the links in the docs', () => {
  it('lead to files and headings that exist', () => {
    const links = PAGES.flatMap((page) => {
      const prose = proseOf(page).replace(/`[^`\n]*`/g, '');
      return [...prose.matchAll(/\]\((?!\w+:)([^)\s]+)\)/g)].map(([, link]) => [page, link]);
    });
    assert.ok(links.length > PAGES.length);
    assert.deepEqual(
      links.filter(([page, link]) => !resolves(page, link)),
      [],
    );
  });
});
