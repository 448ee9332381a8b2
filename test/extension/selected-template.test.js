import assert from 'node:assert/strict';
import { selectedTemplate } from '../../src/extension/templates/selected-template.js';

describe('a template that is selected in another file', () => {
  const cases = {
    'plain text': ['Rate {response}.\n\n  - first', 'Rate {response}.\n\n  - first\n'],
    'a Python string': [
      'f"""\r\n    Rate:\r\n      {response}\r\n    """',
      'Rate:\n  {response}\n',
    ],
    'whole indented lines': ['    Rate:\n      {response}\n', 'Rate:\n  {response}\n'],
    'a JavaScript template': ['`Rate ${row.answer}, worth $5`;', 'Rate {row.answer}, worth $5\n'],
    'inline code at both ends': ['`a` or {response} or `b`', '`a` or {response} or `b`\n'],
    'a code fence': ['```\nRate {response}\n```', 'Rate {response}\n'],
  };
  for (const [name, [selected, expected]] of Object.entries(cases)) {
    it(`is taken from ${name}`, () => assert.equal(selectedTemplate(selected), expected));
  }
});
