import { LINE_BREAK, type Tokenizer } from './tokenizers.js';

/** A text as numbers. Equal tokens have the same number in all the texts of one row. */
export interface Encoded {
  tokens: number[];
  /** The position after the last token of each line. */
  lineEnds: number[];
}

type Encoder = (texts: readonly string[]) => Encoded[];

const encoders = new WeakMap<Tokenizer, Encoder>();

/** One for all the metrics that share a tokenizer. */
export function encoder(tokenize: Tokenizer): Encoder {
  if (!encoders.has(tokenize)) encoders.set(tokenize, rememberingEncoder(tokenize));
  return encoders.get(tokenize)!;
}

/** A row's metrics run in turn, so remembering the latest row tokenises each cell once. */
function rememberingEncoder(tokenize: Tokenizer): Encoder {
  let latest: readonly string[] = [];
  let encoded: Encoded[] = [];
  return (texts) => {
    if (texts.length !== latest.length || texts.some((text, i) => text !== latest[i])) {
      const numbers = new Map<string, number>();
      encoded = texts.map((text) => encode(tokenize(text), numbers));
      latest = texts;
    }
    return encoded;
  };
}

function encode(words: string[], numbers: Map<string, number>): Encoded {
  const tokens: number[] = [];
  const lineEnds: number[] = [];
  for (const word of words) {
    if (word === LINE_BREAK) {
      lineEnds.push(tokens.length);
    } else {
      let token = numbers.get(word);
      if (token === undefined) numbers.set(word, (token = numbers.size));
      tokens.push(token);
    }
  }
  lineEnds.push(tokens.length);
  return { tokens, lineEnds };
}
