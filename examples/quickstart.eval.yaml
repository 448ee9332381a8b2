# Needs no key: every metric here is computed on your machine.
dataset: support.csv
metrics:
  - exact_match
  - bleu
  - rouge_l_sum
  - ./metrics/known_figures.metric.ts
