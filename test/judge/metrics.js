const inputs = (...names) =>
  Object.fromEntries(names.map((name) => [name, { from: 'dataset', path: [name] }]));

export const list = (...values) => ({ kind: 'list', values });

export const pointwise = (more) => ({
  kind: 'pointwise',
  name: 'quality',
  inputs: inputs('response'),
  template: ['Rate this: ', { name: 'response' }],
  scale: list(1, 2, 3, 4, 5),
  best: 'high',
  judge: 'local/judge',
  samplingCount: 1,
  generationConfig: {},
  ...more,
});

export const pairwise = (more) =>
  pointwise({
    kind: 'pairwise',
    inputs: inputs('old', 'new'),
    template: ['A: ', { name: 'old' }, '\nB: ', { name: 'new' }],
    scale: undefined,
    pair: { baseline: 'old', candidate: 'new' },
    flipEnabled: true,
    samplingCount: 2,
    ...more,
  });
