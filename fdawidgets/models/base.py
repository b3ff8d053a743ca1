"""What every model shares: settings that change as one, a result, and a problem in plain words."""

from __future__ import annotations

import math
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import wraps
from typing import TYPE_CHECKING, Any, ClassVar, Concatenate, Generic, ParamSpec, TypeVar

import numpy as np
import traitlets

from fdawidgets.core.messages import InputError, _, current_language, localize, speaking
from fdawidgets.core.progress import watch_progress
from fdawidgets.models.stages import Job, same

if TYPE_CHECKING:
    import pandas as pd

R = TypeVar("R")
T = TypeVar("T")
M = TypeVar("M", bound="Model[Any]")
P = ParamSpec("P")

MOST_SEED = 999_999
_SLOW_SECONDS = 0.3
_WORK_SLICE_SECONDS = 0.04


def action(method: Callable[Concatenate[M, P], None]) -> Callable[Concatenate[M, P], None]:
    """Make a method one change: a single new result, or a `problem` and the state as it was."""

    @wraps(method)
    def act(model: M, /, *args: P.args, **kwargs: P.kwargs) -> None:
        with model.changing():
            method(model, *args, **kwargs)

    return act


class Model(traitlets.HasTraits, Generic[R]):
    """Settings in, one `result` out.

    Every trait that is not read-only is a setting. A change that cannot be computed is undone and
    explained in `problem`, so the settings and the result always belong together.
    """

    WIDGET: ClassVar[str]

    result: Any = traitlets.Any(read_only=True, help="None until a computation has succeeded.")
    problem = traitlets.Unicode(read_only=True)
    progress = traitlets.Float(None, allow_none=True, read_only=True, help="Share done of slow work.")
    revision = traitlets.Int(read_only=True, help="Rises after every change, failed or not.")

    def __init__(self, *, language: str | None = None, **settings: Any) -> None:
        super().__init__()
        self.language = language or current_language()
        self.error: Exception | None = None
        # JupyterLab may run a control's handler beside a cell or a timer.
        self.lock = threading.RLock()
        self._setting_names = [name for name, trait in self.traits().items() if not trait.read_only]
        self._accepted = self.settings
        self._given: set[str] = set()
        self._followers: set[str] = set()
        self._jobs: list[Job[Any]] = []
        self._in_change = self._defer_jobs = self._was_slow = self._stopped = False
        self.observe(self._on_setting, self._setting_names)
        self.update(**settings)

    @property
    def settings(self) -> dict[str, Any]:
        return {name: getattr(self, name) for name in self._setting_names}

    def update(self, **settings: Any) -> None:
        """Change several settings at once."""
        if unknown := sorted(set(settings) - set(self._setting_names)):
            raise TypeError(
                f"{self.WIDGET} has no setting {unknown[0]!r}. It has: {', '.join(self._setting_names)}."
            )
        with self.changing():
            self._given.update(settings)
            for name, value in settings.items():
                setattr(self, name, value.item() if isinstance(value, np.generic) else value)

    @contextmanager
    def changing(self, *, defer_jobs: bool = False) -> Iterator[None]:
        """Gather what the block does into one change.

        Controls pass `defer_jobs`, so that the picture follows at once and slow parts catch up through
        `work`. A change from Python leaves the result complete.
        """
        with self.lock, speaking(self.language):
            if self._in_change:
                yield
                return
            self._in_change, self._defer_jobs = True, defer_jobs
            started, jobs = time.perf_counter(), self._jobs
            if self._was_slow:
                self.set_trait("progress", 0.0)
            try:
                with watch_progress(lambda share: self._show_if_slow(share, started)):
                    yield
                    self._recompute()
            except BaseException as error:
                self._jobs = jobs
                self._undo()
                # A misused trait or an interrupt belongs to the calling code, unless that is a control.
                if not isinstance(error, Exception) or (
                    isinstance(error, traitlets.TraitError) and not defer_jobs
                ):
                    raise
                self.report(error)
            finally:
                self._in_change = False
                self._given.clear()
                self._was_slow = time.perf_counter() - started > _SLOW_SECONDS
                self._announce()

    def interacting(self, gesture: object = None) -> Any:
        return self.changing(defer_jobs=True)

    def report(self, error: Exception) -> None:
        """Say in `problem` what went wrong."""
        self.error = error
        with speaking(self.language):
            if isinstance(error, InputError):
                self.set_trait("problem", localize(error.message))
            else:
                cause = f"{type(error).__name__}: {error}"
                self.set_trait("problem", _("That did not work ({cause}).", cause=cause))

    @property
    def busy(self) -> bool:
        """Whether slow parts of the result are still being computed."""
        return bool(self._jobs) and not self._stopped

    @property
    def stopped(self) -> bool:
        """Whether slow parts of the result are missing because of `stop`."""
        return bool(self._jobs) and self._stopped

    def work(self) -> None:
        """Do a short slice of the slow work."""
        with self.lock:
            if not self.busy:
                return
            try:
                self._jobs[0].run(_WORK_SLICE_SECONDS)
            except Exception as error:
                self.report(error)
                self._stopped = True
            if self._jobs[0].done:
                self.resume()
            else:
                self._announce()

    def stop(self) -> None:
        """Leave the slow work undone until `resume` or the next change."""
        with self.lock:
            self._stopped = True
            self._announce()

    def resume(self) -> None:
        with self.changing(defer_jobs=True):
            pass

    def wait(self) -> None:
        """Finish the slow work that a control left to be done."""
        self.update()

    def tables(self) -> dict[str, pd.DataFrame]:
        """Return the present results as DataFrames, by name."""
        raise NotImplementedError

    def code(self) -> str:
        """Return Python that gives the present numbers, and then reopens the widget as it is."""
        self._require_result()
        arguments = [*self._data_arguments(), *(f"{k}={v!r}" for k, v in self._own_settings().items())]
        with speaking(self.language):
            lines = [*self._data_lines(), *self._code_lines()]
        return "\n".join(
            [
                "import fdawidgets as fw",
                "from fdawidgets import compute, datasets",
                "",
                *lines,
                "",
                f"widget = fw.{self.WIDGET}({', '.join(arguments)})",
                "widget",
            ]
        )

    def _require_result(self) -> None:
        if self.result is None and self.error:
            raise self.error

    def _compute(self) -> R:
        raise NotImplementedError

    def _code_lines(self) -> list[str]:
        """Return the `compute` calls behind the result."""
        raise NotImplementedError

    def _data_lines(self) -> list[str]:
        """Return the lines that define `data`, for `_code_lines` to use."""
        return []

    def _data_arguments(self) -> list[str]:
        return []

    def _own_settings(self) -> dict[str, Any]:
        """Return the settings that the constructor needs in order to reopen this state."""
        return {
            name: value
            for name, value in self.settings.items()
            if name in self._followers or not same(value, self.trait_defaults(name))
        }

    def _adapt(self, changed: set[str]) -> None:
        """Bring other settings into line with those that `changed` (at first, all), through `_follow`."""

    def _follow(self, **settings: Any) -> None:
        """Set each of `settings`, unless this very change asked for a value of its own."""
        self._followers.update(settings)
        for name, value in settings.items():
            if name not in self._given:
                setattr(self, name, value)

    def _outcome(self, job: Job[T], *, try_for: float = 0.0) -> T | None:
        """Return a job's value, or None while it is left to `work`. Keep the job in a stage."""
        if not job.done:
            job.run(try_for if self._defer_jobs else math.inf)
        if not job.done:
            self._jobs.append(job)
        return job.value

    def _on_setting(self, change: Any) -> None:
        with self.lock:
            if not self._in_change:
                self.update(**{change.name: change.new})

    def _recompute(self) -> None:
        kept = {name for name, value in self._accepted.items() if same(value, getattr(self, name))}
        self._adapt(set(self._setting_names) - (kept if self.revision else set()))
        self._jobs, self._stopped = [], False
        result = self._compute()
        self._accepted, self.error = self.settings, None
        self.set_trait("problem", "")
        self.set_trait("result", result)

    def _undo(self) -> None:
        # With no good state to return to, the settings stay, so that they can be mended one by one.
        if self.result is None:
            self._accepted = self.settings
        for name, value in self._accepted.items():
            setattr(self, name, value)

    def _show_if_slow(self, share: float, started: float) -> None:
        if time.perf_counter() - started > _SLOW_SECONDS:
            self.set_trait("progress", round(share, 2))

    def _announce(self) -> None:
        self.set_trait("progress", round(self._jobs[0].share, 2) if self.busy else None)
        self.set_trait("revision", self.revision + 1)
