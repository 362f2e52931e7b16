"""A survey for machines: the JSON of the command, that of the report page, and LCOV."""

import json
import os
import time
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from goldpane.files import write_atomic
from goldpane.mutate.coverage import FileCoverage
from goldpane.mutate.mutant import Mutant
from goldpane.mutate.survey import Survey
from goldpane.mutate.trials import Fate
from goldpane.report.page import write_report

LCOV_NAME = "lcov.info"


def as_json(survey: Survey) -> dict[str, Any]:
    fates = [trial.fate for trial in survey.trials]
    return {
        "score": survey.score,
        "caught": survey.caught,
        "hung": fates.count(Fate.STOPPED),
        "not_compiling": fates.count(Fate.INVALID),
        "survivors": _survivors(survey),
        "exempt": [_mutant(survey, mutant, why.reason) for mutant, why in survey.exempt],
        "coverage": [_summary(survey, file) for file in survey.files],
        "not_counted": survey.uncounted,
    }


def write(survey: Survey) -> None:
    """Leave LCOV and the report page in the project's results."""
    folder = survey.project.make_results_folder()
    files = [
        {"file": _name(survey, file.source.path), "users": file.users, "lines": list(_lines(file))}
        for file in survey.files
    ]
    page = {"measured": time.time(), "files": files, "survivors": _survivors(survey)}
    write_atomic(folder / "coverage.json", json.dumps(page).encode())
    lcov = [line for file in survey.files if file.counts for line in _lcov(survey, file)]
    write_atomic(folder / LCOV_NAME, "".join(f"{line}\n" for line in lcov).encode())
    write_report(survey.project)


def _survivors(survey: Survey) -> list[dict[str, Any]]:
    return [_mutant(survey, trial.mutant, trial.fate.value) for trial in survey.survivors]


def _mutant(survey: Survey, mutant: Mutant, reason: str) -> dict[str, Any]:
    return {
        "file": _name(survey, mutant.source.path),
        "line": mutant.line,
        "fault": mutant.fault,
        "before": mutant.before,
        "after": mutant.after,
        "reason": reason,
    }


def _summary(survey: Survey, file: FileCoverage) -> dict[str, Any]:
    return {
        "file": _name(survey, file.source.path),
        "lines": len(file.counts),
        "branches": len(file.branches),
        "branches_taken": sum(map(bool, file.branches)),
        "missed_lines": file.missed_lines,
        "partial_lines": file.partial_lines,
        "shots": {str(line): file.shots.get(line, []) for line in file.counts},
    }


def _lines(file: FileCoverage) -> Iterator[dict[str, Any]]:
    for line, text in enumerate(file.source.rows, 1):
        count = file.counts.get(line)
        yield {
            "line": line,
            "text": text,
            "hits": count.hits if count else None,
            "shots": file.shots.get(line, []),
            "branches": count.branches if count else (),
        }


def _lcov(survey: Survey, file: FileCoverage) -> Iterator[str]:
    yield "TN:"
    yield f"SF:{_name(survey, file.source.path)}"
    for line, count in file.counts.items():
        for number, taken in enumerate(count.branches):
            yield f"BRDA:{line},0,{number},{taken if count.hits else '-'}"
    yield f"BRF:{len(file.branches)}"
    yield f"BRH:{sum(map(bool, file.branches))}"
    yield from (f"DA:{line},{count.hits}" for line, count in file.counts.items())
    yield f"LF:{len(file.counts)}"
    yield f"LH:{len(file.counts) - len(file.missed_lines)}"
    yield "end_of_record"


def _name(survey: Survey, path: Path) -> str:
    return Path(os.path.relpath(path, survey.project.root)).as_posix()
