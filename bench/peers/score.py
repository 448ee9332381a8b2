"""Usage: score.py DATASET.jsonl METRIC...

Scores `response` against `reference` with sacreBLEU and rouge-score, and prints the row count,
the CPU seconds spent scoring and each metric's mean as JSON. Metrics go by Evalpad's names.
"""

import json
import sys
import time
from itertools import islice

ROUGE_TYPES = {"rouge_1": "rouge1", "rouge_2": "rouge2", "rouge_l": "rougeL", "rouge_l_sum": "rougeLsum"}


def sacrebleu_scorer(name):
    from sacrebleu.metrics import BLEU, CHRF

    metric = BLEU(effective_order=True) if name == "bleu" else CHRF()
    return lambda response, reference: {name: metric.sentence_score(response, [reference]).score / 100}


def rouge_scorer(names):
    from rouge_score.rouge_scorer import RougeScorer

    scorer = RougeScorer([ROUGE_TYPES[name] for name in names])

    def score(response, reference):
        scores = scorer.score(reference, response)
        return {name: scores[ROUGE_TYPES[name]].fmeasure for name in names}

    return score


def main(dataset, *names):
    scorers = [sacrebleu_scorer(name) for name in names if name in ("bleu", "chrf")]
    rouges = [name for name in names if name not in ("bleu", "chrf")]
    if rouges:
        scorers.append(rouge_scorer(rouges))

    sums = dict.fromkeys(names, 0)
    rows = seconds = 0
    with open(dataset, encoding="utf-8") as lines:
        while batch := [json.loads(line) for line in islice(lines, 1000)]:
            start = time.process_time()
            for row in batch:
                for scorer in scorers:
                    for name, score in scorer(row["response"], row["reference"]).items():
                        sums[name] += score
            seconds += time.process_time() - start
            rows += len(batch)
    means = {name: total / rows for name, total in sums.items()}
    print(json.dumps({"rows": rows, "seconds": seconds, "means": means}))


main(*sys.argv[1:])
