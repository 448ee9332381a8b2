# Which prompt is better? Each writes its own replies, which meet those of the baseline in pairs.
dataset: support.csv
candidates:
  - ./prompts/terse.candidate.md
  - ./prompts/warm.candidate.md
baseline: ./prompts/policy_only.candidate.js
metrics:
  - rouge_l_sum
  - ./metrics/resolution.metric.md
  - ./metrics/preference.metric.md
sampling_count: 2
experiment: support-prompts
