"""Count the default comparison's right verdicts on a table of pairs, as make_pairs.py writes it."""

import csv
import sys
from collections import defaultdict
from pathlib import Path

from goldpane import compare


def main(table):
    verdicts = defaultdict(list)
    with table.open(encoding="utf-8") as file:
        for pair in csv.DictReader(file):
            result = compare(table.parent / pair["expected"], table.parent / pair["actual"])
            right = result.passed == (pair["must"] == "pass")
            verdicts[pair["must"], pair["why"]].append(right)
            if not right:
                print(f"wrong: {pair['actual']} ({pair['case']}), {pair['why']}: {result.summary}")
                print(*(f"  {reason}\n" for reason in result.reasons), sep="", end="")
    for (must, why), rights in sorted(verdicts.items()):
        print(f"{sum(rights):4} of {len(rights):4} rightly {must}: {why}")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
