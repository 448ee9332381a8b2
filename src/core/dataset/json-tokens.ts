import { createScanner } from 'jsonc-parser';

/** Visits the bounds of each token, valid or not, until `visit` returns false. */
export function forEachToken(
  json: string,
  visit: (start: number, end: number) => boolean | void,
): void {
  const scanner = createScanner(json, true);
  for (scanner.scan(); scanner.getTokenOffset() < json.length; scanner.scan()) {
    if (visit(scanner.getTokenOffset(), scanner.getPosition()) === false) return;
  }
}

export function replaceTokens(json: string, replace: (token: string) => string): string {
  let result = '';
  let copied = 0;
  forEachToken(json, (start, end) => {
    const token = json.slice(start, end);
    const replacement = replace(token);
    if (replacement === token) return;
    result += json.slice(copied, start) + replacement;
    copied = end;
  });
  return result + json.slice(copied);
}

export function depthChange(character: string | undefined): number {
  if (character === '{' || character === '[') return 1;
  return character === '}' || character === ']' ? -1 : 0;
}
