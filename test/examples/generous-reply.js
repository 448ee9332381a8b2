/** A stand-in's reply: the top grade or SAME when asked for a verdict, and otherwise some text. */
export function generousReply({ schema }) {
  if (!schema) return 'Sorry about that. We will put it right.';
  const { score } = schema.properties;
  const verdict = score
    ? { score: score.type === 'string' ? score.enum[0] : Math.max(...score.enum) }
    : { pairwise_choice: 'SAME' };
  return JSON.stringify({ explanation: 'Fine.', ...verdict });
}
