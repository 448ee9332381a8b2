import assert from 'node:assert/strict';
import { assertRefused, cellsOf, linesOf, placeOf, rowsOf } from './support.js';

describe('CSV and TSV', () => {
  const clean = 'code,reply\n007,"Größe, ""so""\nfine"\n1.50,0\n';
  const expected = [
    { code: '007', reply: 'Größe, "so"\nfine' },
    { code: '1.50', reply: '0' },
  ];
  const separated = (by) => `code${by}reply\n007${by}"Größe, ""so""\nfine"\n1.50${by}0\n`;
  const forms = {
    'a clean file': clean,
    'no final line break': clean.trimEnd(),
    CRLF: clean.replaceAll('\n', '\r\n'),
    CR: clean.replaceAll('\n', '\r'),
    'mixed line breaks': clean.replace('\n', '\r\n'),
    'a byte-order mark and semicolons': `\uFEFF${separated(';')}`,
    'Unicode text from Excel': Buffer.from(`\uFEFF${separated('\t')}`, 'utf16le'),
    bars: separated('|'),
    'a sep= line': `sep=^\n${separated('^')}`,
    'a title': `Replies\n${clean}`,
    'a padded title and a blank row': `March replies,\n,\n${clean}`,
    'a title with a comma above semicolons': `Replies, March\n${separated(';')}`,
    comments: '# a note\n'.repeat(9) + clean,
    'blank rows': `\n${clean.replace('1.50', '\n,\n  \n1.50')}\n\n`,
    'many blank rows first': '\n'.repeat(80) + separated(';'),
    'an unnamed last column': 'code,reply,\n007,"Größe, ""so""\nfine",\n1.50,0,\n',
    'a separator that ends each row': 'code,reply\n007,"Größe, ""so""\nfine",\n1.50,0,\n',
    'spaces in the header': clean.replace('code,reply', ' code , reply '),
  };
  for (const [name, content] of Object.entries(forms)) {
    it(`reads ${name}`, async () => assert.deepEqual(await cellsOf('a.csv', content), expected));
  }

  it('drops the space typed after each separator, but not one that belongs to a cell', async () => {
    assert.deepEqual(await cellsOf('a.csv', 'a, b, c\n1, "x, y", " z"\n2, y, z\n'), [
      { a: '1', b: 'x, y', c: ' z' },
      { a: '2', b: 'y', c: 'z' },
    ]);
    assert.deepEqual(await cellsOf('a.csv', 'a,b\n1, x \n'), [{ a: '1', b: ' x ' }]);
  });

  it('is not misled by commas in the cells of a file with another separator', async () => {
    assert.deepEqual(await cellsOf('a.tsv', 'a\tb\nx,y\tz\nu,v\tw\n'), [
      { a: 'x,y', b: 'z' },
      { a: 'u,v', b: 'w' },
    ]);
  });

  const columns = {
    'reply\nHello, you\nYes, sure\n': ['Hello, you', 'Yes, sure'],
    'reply\n# Heading\nHello, you\nok\n': ['# Heading', 'Hello, you', 'ok'],
    'reply\n1,000\n2,500\n': ['1,000', '2,500'],
    'reply\nquestion\nanswer\n': ['question', 'answer'],
    'reply\n"a\nb"\n\n""\nc;d\n': ['a\nb', '', 'c;d'],
    'March replies\n\nreply\nyes\nno\n': ['yes', 'no'],
    '# Exported today\nreply\nyes\n': ['yes'],
  };
  for (const [content, replies] of Object.entries(columns)) {
    it(`reads one column from ${JSON.stringify(content)}`, async () => {
      assert.deepEqual(
        await cellsOf('a.csv', content),
        replies.map((reply) => ({ reply })),
      );
    });
  }

  it('finds the header under notes or group headings, and says what it passed over', async () => {
    for (const above of ['Exported by,script\n\n', 'Given,,Got\n\n', '\nGiven,,Got\n']) {
      const notices = [];
      const onNotice = (notice) => notices.push(notice.code);
      const cells = await cellsOf('a.csv', `${above}id,prompt,reply\n1,2,3\n`, { onNotice });
      assert.deepEqual(cells, [{ id: '1', prompt: '2', reply: '3' }]);
      assert.deepEqual(notices, ['title-skipped']);
    }
  });

  it('names an unnamed column that holds something by its place', async () => {
    assert.deepEqual(await cellsOf('a.csv', ',reply\n0,x\n'), [{ column_1: '0', reply: 'x' }]);
  });

  it('gives an empty cell as text, and leaves out those that a short row lacks', async () => {
    assert.deepEqual(await cellsOf('a.csv', 'a,b,c\n1,\n'), [{ a: '1', b: '' }]);
  });

  it('takes __proto__ and constructor for ordinary names', async () => {
    const [cells] = await cellsOf('a.csv', '__proto__,constructor\n1,2\n');
    assert.equal(JSON.stringify(cells), '{"__proto__":"1","constructor":"2"}');
  });

  it('knows the first and last line of each row', async () => {
    assert.deepEqual(await linesOf('a.csv', `sep=,\r\nTitle\r\n\r\n${clean.trimEnd()}`), [
      [5, 6],
      [7, 7],
    ]);
  });

  const faults = [
    ['a,"b",a\n1,2,3\n', 'duplicate-column 1:7', /1 and 3 are both named "a"/],
    ['a,b\n1,2\n3,"open\n4,5\n', 'unclosed-quote 3:3', /never closed/],
    ['a,b\n1,"open\n2,"closed"\n', 'unclosed-quote 2:3', /write " as ""/],
    ['a,"b\n1,2\n', 'unclosed-quote 1:3'],
    ['a,b\n1,2\n3,4,5\n', 'extra-cells 3:1', /3 cells, but the header on line 1 has 2/],
    ['a,b\n1,2,3\n4,5,6\n', 'extra-cells 2:1'],
    ['a,b,\n1,2,3,\n', 'extra-cells 2:1'],
    ['```csv\na,b\n1,2\n```\n', 'code-fence 1:1'],
  ];
  for (const [content, ...problem] of faults) {
    it(`refuses ${JSON.stringify(content)}`, () => assertRefused('a.csv', content, ...problem));
  }

  it('reads on past a broken row when asked to', async () => {
    const problems = [];
    const onProblem = (problem) => problems.push(placeOf(problem));
    const rows = await rowsOf('a.csv', 'a,b\n1,2,3\n4,5\n', { onProblem });
    assert.deepEqual(rows, [{ index: 0, line: 3, endLine: 3, cells: { a: '4', b: '5' } }]);
    assert.deepEqual(problems, ['extra-cells 2:1']);
  });
});
