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

/** Replaces each number or NaN that is outside text. Common rows need it, so it skips the scanner. */
export function replaceNumbers(json: string, replace: (number: string) => string): string {
  let isInText = false;
  return json.replace(/\\.|"|NaN|-?\d[\d.eE+-]*/g, (found) => {
    if (found !== '"') return isInText ? found : replace(found);
    isInText = !isInText;
    return found;
  });
}

export function depthChange(character: string | undefined): number {
  if (character === '{' || character === '[') return 1;
  return character === '}' || character === ']' ? -1 : 0;
}
