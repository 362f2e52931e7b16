"""Running one step of a plan: rendering the shot and judging it as its keys say."""

import json
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path

from goldpane.errors import GoldpaneError
from goldpane.files import digest, recording
from goldpane.gl.driver import NoDriverError
from goldpane.scene.render import render_shot
from goldpane.suite.goldens import Slot, read_golden, write_golden
from goldpane.suite.judge import Judge, Standard, new_result
from goldpane.suite.passes import LastPasses, fingerprint
from goldpane.suite.plan import Planned, Step, Unusable
from goldpane.suite.results import Verdict
from goldpane.suite.shots_file import Case, spelt


def slot_of(step: Step) -> Slot:
    return Slot.of(step.file, [step.name] if step.name else [], step.siblings)


def run_steps(steps: Sequence[Step], last_passes: LastPasses | None = None) -> Iterator[Verdict]:
    """With `last_passes`, a shot whose inputs are all as they were then is skipped."""
    for step in steps:
        slot = slot_of(step)
        if last_passes and isinstance(step, Planned) and last_passes.holds(slot, _settings(step)):
            yield _located(Verdict(new_result(slot, "skipped")), step)
        else:
            yield run_step(step)


def run_step(step: Step, altered: Mapping[Path, str] | None = None) -> Verdict:
    """Only a missing driver is raised. `altered` holds shader texts that stand in for files."""
    slot = slot_of(step)
    try:
        if isinstance(step, Unusable):
            raise step.error
        with recording() as inputs:
            verdict = _judged(step, slot, altered)
    except NoDriverError:
        raise
    except GoldpaneError as error:
        return _located(error_verdict(slot, error), step)
    # A pass with something to tell is never skipped, so that it goes on telling it.
    if verdict.result.is_ok and not verdict.result.headline:
        verdict.fingerprint = fingerprint(slot, _settings(step), verdict.result.driver, inputs)
    return _located(verdict, step)


def error_verdict(slot: Slot, error: GoldpaneError) -> Verdict:
    result = new_result(slot, "error")
    result.headline = "could not run:"
    result.details = [*error.cause.splitlines(), error.remedy]
    return Verdict(result)


def regenerate(verdict: Verdict, slot: Slot) -> None:
    """Make a new or changed picture the golden at once."""
    if verdict.result.can_be_accepted:
        write_golden(slot.path, verdict.pictures["actual"])
        verdict.result.status = "accepted"
        verdict.result.headline += "; the golden was regenerated"


def standard_of(step: Planned) -> Standard:
    shot = step.case.shot
    return Standard(shot.limits, shot.region, shot.blank)


def counterparts_of(step: Planned) -> list[tuple[Case, bool]]:
    """The pictures that `step` is held against in place of a golden: True if it must equal one."""
    shot = step.case.shot
    return [
        (step.source.counterpart(step.case, other), same)
        for other, same in ((shot.same_as, True), (shot.differs_from, False))
        if other is not None
    ]


def _judged(step: Planned, slot: Slot, altered: Mapping[Path, str] | None) -> Verdict:
    picture = render_shot(step.case.shot, altered)
    judge = Judge(slot, picture, standard_of(step), _own_settings(step))
    if step.needs_golden:
        return judge.against_golden(read_golden(slot.path))
    verdicts = [
        judge.against_picture(render_shot(other.shot, altered), other.name, same=same)
        for other, same in counterparts_of(step)
    ]
    return min(verdicts, key=lambda verdict: (verdict.result.is_ok, not verdict.result.headline))


def _located(verdict: Verdict, step: Step) -> Verdict:
    if isinstance(step, Planned):
        verdict.result.shot = step.case.shot_name
        verdict.result.point = {key: spelt(value) for key, value in step.case.point.items()}
    return verdict


def _own_settings(step: Planned) -> str:
    """Adding a value to a sweep changes nothing for the pictures of the other values."""
    return _digest_of(step.source.table(step.case.shot_name) | {"sweep": repr(step.case.point)})


def _settings(step: Planned) -> str:
    """Those of the shot itself and of any that it is held against."""
    others = filter(None, (step.case.shot.same_as, step.case.shot.differs_from))
    try:
        tables = [step.source.table(name) for name in (step.case.shot_name, *others)]
    except GoldpaneError:
        return ""  # Matches no pass, so the shot runs and the error is told.
    return _digest_of(tables)


def _digest_of(settings: object) -> str:
    return digest(json.dumps(settings, sort_keys=True, default=str).encode())
