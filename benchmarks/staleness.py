#!/usr/bin/env python3
"""Measure what staleness costs in test accuracy, on real processes, as a mean over seeds."""

import argparse
import statistics

from runs import print_table, train


def measure(schedule: str, args: argparse.Namespace) -> list[str]:
    summaries = [train(args.dataset, f"{args.flags} {schedule} --seed {seed}").summary for seed in range(args.seeds)]
    accuracies = [100 * summary["test"]["accuracy"] for summary in summaries]
    return [
        f"`{schedule}`" if schedule else "synchronous",
        f"{statistics.mean(accuracies):.2f} ± {statistics.stdev(accuracies):.2f}",
        str(max(summary["max_staleness"] for summary in summaries)),
    ]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("dataset")
    parser.add_argument("--seeds", type=int, default=5)
    parser.add_argument("--flags", default="--servers 3 --hidden 16 --weight-decay 5e-4 --normalize row")
    args = parser.parse_args()
    schedules = ["", "--staleness 0", "--staleness 1", "--staleness 2"]
    print_table(["Schedule", "Test accuracy, %", "`max_staleness`"], (measure(one, args) for one in schedules))


if __name__ == "__main__":
    main()
