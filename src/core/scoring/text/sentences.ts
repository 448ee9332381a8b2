const CLOSERS = `["'”’»)\\]」』）]{0,3}`;
const ABBREVIATION = String.raw`(?<![\p{L}\p{N}'’])(?:\p{L}|mrs?|ms|dr|prof|st|jr|sr|vs)\.`;

let sentenceEnd: RegExp | undefined;

/** Unlike `Intl.Segmenter`, this also splits lower-cased text, which is how summaries often come. */
export function sentencePerLine(text: string): string {
  sentenceEnd ??= new RegExp(
    String.raw`[.!?…؟।](?<!${ABBREVIATION})${CLOSERS}(?=\s)|[。！？]${CLOSERS}`,
    'giu',
  );
  return text.replace(sentenceEnd, '$&\n');
}
