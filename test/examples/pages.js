import { readFileSync } from 'node:fs';

export const read = (path) => readFileSync(new URL(`../../${path}`, import.meta.url), 'utf8');

export function blocksOf(page, language) {
  const blocks = read(`docs/${page}`).matchAll(
    new RegExp(`^\`\`\`${language}\n([^]*?)^\`\`\``, 'gm'),
  );
  return [...blocks].map(([, block]) => block);
}

/** The `evalpad` commands of a page, each with the file that its output is sent to. */
export const commandsOf = (page) =>
  [
    ...blocksOf(page, 'sh')
      .join('')
      .matchAll(/^evalpad ([^#\n]+)/gm),
  ].map(([, line]) => {
    const [command, output] = line.trim().split(' > ');
    const args = [...command.matchAll(/"([^"]*)"|\S+/g)].map(([word, quoted]) => quoted ?? word);
    return { args, output };
  });
