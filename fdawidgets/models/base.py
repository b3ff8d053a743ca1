"""What every model shares: settings that change as one, a result, and a problem in plain words."""

from __future__ import annotations

import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext
from functools import partial
from typing import Any, Generic, Self, TypeVar

import numpy as np
import traitlets

from fdawidgets.core.checks import as_seed
from fdawidgets.core.messages import InputError, _, current_language, localize, speaking
from fdawidgets.core.progress import watch_progress
from fdawidgets.models.change import Change
from fdawidgets.models.parts.history import History
from fdawidgets.models.parts.part import Part
from fdawidgets.models.stages import Job, deferring

R = TypeVar("R")

_SLOW_SECONDS = 0.3
_WORK_SLICE_SECONDS = 0.04


class SeedSetting(traitlets.Int[int, Any]):
    """A whole number; a Generator or None is turned into one, so that the state can be opened again."""

    MOST = 999_999

    def __init__(self, help: str = "") -> None:
        super().__init__(0, min=0, max=self.MOST, help=help)

    def validate(self, obj: Any, value: Any) -> int:
        drawn = value is None or isinstance(value, np.random.Generator)
        return super().validate(obj, as_seed(value) % self.MOST if drawn else value)


class Model(traitlets.HasTraits, Generic[R]):
    """Settings in, one `result` out. A subclass declares its `Part`s, and gives `compute`.

    Every trait that is not read-only is a setting. A change that fails is undone, so the settings and the
    result always belong together. An `InputError` is then explained in `problem`; any other is raised.
    """

    result: R = traitlets.Any(read_only=True, help="None until a computation has succeeded.")  # type: ignore[assignment]
    problem = traitlets.Unicode(read_only=True)
    progress = traitlets.Float(None, allow_none=True, read_only=True, help="Share done of slow work.")
    revision = traitlets.Int(read_only=True, help="Rises after every change, failed or not.")
    history = History()

    def __init__(self, *, language: str | None = None, **settings: Any) -> None:
        super().__init__()
        self.language = language or current_language()
        self.error: Exception | None = None
        # JupyterLab may run a control's handler beside a cell or a timer.
        self.lock = threading.RLock()
        self.stages: dict[object, Any] = {}
        self.suggested: set[str] = set()
        """The settings that rules have set, so that their defaults say nothing."""
        self._setting_names = [name for name, trait in self.traits().items() if not trait.read_only]
        declared = (vars(Model) | vars(type(self))).items()
        self._parts: list[Part] = [getattr(self, name) for name, part in declared if isinstance(part, Part)]
        self._change: Change | None = None
        self._jobs: list[Job[Any]] = []
        self._was_slow = self._was_live = self._stopped = False
        for part in self._parts:
            part.prepare(settings)
        self.observe(self._on_setting, self._setting_names)
        self.update(**settings)

    def compute(self) -> R:
        raise NotImplementedError

    def settle(self, change: Change) -> None:
        """Bring settings into line with a change, after the parts have, in the order of their declaration."""

    def retreat(self) -> None:
        """Go one step back in a run, where there is no change to undo."""

    @property
    def model(self) -> Self:
        """Itself, so that a stage or an action is written alike in a model and in a part."""
        return self

    @property
    def settings(self) -> dict[str, Any]:
        return {name: getattr(self, name) for name in self._setting_names}

    def update(self, **settings: Any) -> None:
        """Change several settings at once."""
        if unknown := sorted(set(settings) - set(self._setting_names)):
            raise TypeError(f"There is no setting {unknown[0]!r}, only {', '.join(self._setting_names)}.")
        with self.changing() as change:
            change.asked.update(settings)
            for name, value in settings.items():
                setattr(self, name, value.item() if isinstance(value, np.generic) else value)

    @contextmanager
    def changing(self, gesture: object = None, *, live: bool = False) -> Iterator[Change]:
        """Gather what the block does into one change."""
        with self.lock, speaking(self.language):
            if self._change:
                self._change.gesture = self._change.gesture or gesture
                yield self._change
                return
            change = self._change = Change(self, self.settings, not self.revision, live, gesture)
            started, jobs = time.perf_counter(), list[Job[Any]]()
            if self._was_slow:
                self.set_trait("progress", 0.0)
            with deferring(jobs if live else None):
                try:
                    # At the opening there is no progress bar yet.
                    with (
                        nullcontext()
                        if change.opening
                        else watch_progress(partial(self._show_if_slow, started))
                    ):
                        yield change
                        self._recompute(change)
                except BaseException as error:
                    self._undo(change)
                    jobs += [job for job in self._jobs if job not in jobs]
                    if not isinstance(error, InputError):
                        raise
                    self.report(error)
                finally:
                    for part in self._parts:
                        part.conclude(change)
                    self._change, self._jobs, self._stopped, self._was_live = None, jobs, False, live
                    self._was_slow = time.perf_counter() - started > _SLOW_SECONDS
                    self._announce()

    @contextmanager
    def interacting(self, gesture: object = None) -> Iterator[None]:
        """Make a change for a control or a timer.

        The picture follows at once, and slow parts catch up through `work`. There is no caller to raise to,
        and Jupyter would hide the error, so any failure is shown in `problem`.
        """
        try:
            with self.changing(gesture, live=True):
                yield
        except Exception as error:
            self.report(error)

    def report(self, error: Exception) -> None:
        """Say in `problem` what went wrong."""
        self.error = error
        with speaking(self.language):
            if isinstance(error, InputError):
                self.set_trait("problem", localize(error.message))
            else:
                cause = f"{type(error).__name__}: {error}"
                self.set_trait("problem", _("That did not work ({cause}).", cause=cause))

    def require_result(self) -> R:
        """Return the complete result, or raise the reason why there is none."""
        if self.result is None and self.error:
            raise self.error
        self.wait()
        return self.result

    @property
    def busy(self) -> bool:
        """Whether slow parts of the result are still being computed."""
        return bool(self._jobs) and not self._stopped

    @property
    def stopped(self) -> bool:
        """Whether slow parts of the result are missing because of `stop`."""
        return bool(self._jobs) and self._stopped

    def work(self) -> None:
        """Do a short slice of the slow work. The view's timer calls this."""
        with self.lock:
            if not self.busy:
                return
            job = self._jobs[0]
            try:
                job.run(_WORK_SLICE_SECONDS)
            except Exception as error:
                self.report(error)
                self.stop()
            if job.done:
                self.resume()
            self._show_progress()

    def stop(self) -> None:
        """Leave the slow work undone until `resume` or the next change."""
        with self.lock:
            self._stopped = True
            self._show_progress()

    def resume(self) -> None:
        with self.interacting():
            pass

    def wait(self) -> None:
        """Finish the slow work that a control left to be done."""
        if self._jobs or self._was_live:
            self.update()

    def _on_setting(self, event: Any) -> None:
        with self.lock:
            if not self._change:
                with self.changing() as change:
                    change.before[event.name] = event.old
                    change.asked.add(event.name)

    def _recompute(self, change: Change) -> None:
        # A state from the history was settled when it was made.
        if not (change.undoing and change.asked == set(self._setting_names)):
            for part in self._parts:
                part.settle(change)
            self.settle(change)
        result = self.compute()
        self.error = None
        self.set_trait("problem", "")
        self.set_trait("result", result)

    def _undo(self, change: Change) -> None:
        change.failed = True
        # With no good state to return to, the settings stay, so that they can be mended one by one.
        if self.result is not None:
            for name, value in change.before.items():
                setattr(self, name, value)

    def _show_if_slow(self, started: float, share: float) -> None:
        if time.perf_counter() - started > _SLOW_SECONDS:
            self.set_trait("progress", round(share, 2))

    def _announce(self) -> None:
        try:
            self.set_trait("revision", self.revision + 1)
        finally:
            self._show_progress()

    def _show_progress(self) -> None:
        self.set_trait("progress", round(self._jobs[0].share, 2) if self.busy else None)
