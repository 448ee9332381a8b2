interface Row {
  prompt: string;
  context: string;
  response: string;
}

const figuresIn = (text: string): string[] => text.match(/\d+(?:[.:]\d+)?/g) ?? [];

/** Every price, period or size in a reply must come from the policy or from the customer. */
export default function knownFigures({ prompt, context, response }: Row) {
  const known = new Set(figuresIn(`${prompt} ${context}`));
  const invented = figuresIn(response).filter((figure) => !known.has(figure));
  return {
    score: invented.length === 0,
    explanation: invented.length > 0 ? `Not in the policy: ${invented.join(', ')}` : undefined,
  };
}
