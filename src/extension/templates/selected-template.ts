const QUOTED = /^(?:```\w*\n([\s\S]*)```|[fr]{0,2}("""|'''|`)\\?([\s\S]*)\2[;,]?)$/i;

function dedented(text: string): string {
  const indents = text.match(/^[ \t]*(?=\S)/gm) ?? [];
  const least = Math.min(...indents.map(({ length }) => length));
  return text.replace(/^[ \t]+/gm, (indent) => indent.slice(least)).trim();
}

/** The template in text that was selected, without the quotes and the indentation of its source. */
export function selectedTemplate(selected: string): string {
  const text = selected.replaceAll('\r\n', '\n');
  const [, fenced, quote = '```', inner = fenced] = QUOTED.exec(text.trim()) ?? [];
  if (inner === undefined || inner.includes(quote)) return `${dedented(text)}\n`;
  return `${dedented(quote === '`' ? inner.replace(/\$(\{[\w.]+\})/g, '$1') : inner)}\n`;
}
