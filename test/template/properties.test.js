import assert from 'node:assert/strict';
import fc from 'fast-check';
import { readTemplate, templateSegments, templateText } from '../../src/core/template/analyse.js';
import { fillTemplate } from '../../src/core/template/fill.js';
import { Scope } from '../../src/core/template/scope.js';
import { findTokens } from '../../src/core/template/tokens.js';

const NAMES = ['prompt', 'response', 'é'];
const scope = new Scope({ columns: NAMES.map((name) => ({ name, fields: [], types: ['text'] })) });
const segmentsOf = (text) => templateSegments(text, readTemplate(text, scope));
const holds = (...parts) => fc.assert(fc.property(...parts), { seed: 20270102, numRuns: 2000 });

const pieces = [...'{}<>\\%#|[]"/. \n😀', '{{', '}}', '{%', '%}', 'x', 'if', ...NAMES];
const noise = fc.array(fc.constantFrom(...pieces), { maxLength: 24 }).map((all) => all.join(''));
const name = fc.constantFrom(...NAMES);
const filled = (segments) => fillTemplate(segments, { prompt: '①', response: '②', é: '③' }).text;

describe('the placeholder parser', () => {
  it('finds tokens that are in order, apart, and hold their names', () => {
    holds(noise, (text) => {
      let done = 0;
      for (const { start, end, name, nameSpan } of findTokens(text)) {
        assert.ok(done <= start && start <= nameSpan.start && nameSpan.end <= end);
        assert.equal(text.slice(nameSpan.start, nameSpan.end), name);
        done = end;
      }
    });
  });

  it('changes nothing but placeholders and escapes', () => {
    holds(noise, (text) => {
      const tokens = readTemplate(text, scope);
      const originals = tokens.filter(({ reading }) => reading === 'placeholder');
      const rebuilt = templateSegments(text, tokens).map((segment) => {
        if (typeof segment === 'string') return segment;
        const { start, end } = originals.shift();
        return text.slice(start, end);
      });
      const escapes = tokens.filter(({ reading }) => reading === 'escaped').length;
      assert.equal(rebuilt.join('').length, text.length - escapes);
      assert.equal(rebuilt.join('').replaceAll('\\', ''), text.replaceAll('\\', ''));
    });
  });

  it('reads back any text and placeholders that it wrote', () => {
    holds(noise, name, noise, (before, name, after) => {
      const segments = [`${before}\n`, { name }, `\n${after}`];
      const written = templateText(segments);
      const readings = readTemplate(written, scope).map(({ reading }) => reading);
      assert.ok(readings.every((reading) => /placeholder|text|escaped/.test(reading)));
      assert.equal(filled(segmentsOf(written)), filled(segments));
    });
  });

  it('puts any value in as it is', () => {
    holds(noise, noise, (prompt, response) => {
      const { text } = fillTemplate(segmentsOf('{prompt}|<response>'), { prompt, response });
      assert.equal(text, `${prompt}|${response}`);
    });
  });
});
