# Needs a judge. The command exits with status 1 when a threshold is missed, so it can gate CI.
dataset: support.csv
metrics:
  - { metric: fluency, pass: '>= 4' }
  - ./metrics/resolution.metric.md
  - ./metrics/tone.metric.md
  - ./metrics/preference.metric.md
sampling_count: 2
thresholds:
  fluency/pass_rate: '>= 0.9'
  resolution/mean: '>= 3'
  preference/baseline_model_win_rate: '<= 0.5'
