import time

import pytest
import traitlets

from fdawidgets import InputError
from fdawidgets.core.progress import tracked
from fdawidgets.models.base import Model
from fdawidgets.models.stages import Job, stage


class Ratio(Model):
    top = traitlets.Int(6, min=0, max=100)
    bottom = traitlets.Int(3)
    pause = traitlets.Float(0).tag(passing=True)

    @stage
    @staticmethod
    def doubled(top):
        return [2 * top]

    @stage
    @staticmethod
    def slow(top):
        def work():
            yield from (0.25, 0.5, 0.75)
            return -top

        return Job(work)

    def compute(self):
        if self.bottom < 0:
            raise InputError("bottom is {bottom}.", bottom=self.bottom)
        for _piece in tracked(range(4)):
            time.sleep(self.pause)
        return self.doubled[0] / self.bottom, self.slow.value


def test_several_settings_give_one_new_result():
    model, seen = Ratio(), []
    model.observe(lambda change: seen.append(change.new), "result")
    model.update(top=10, bottom=4)
    assert seen == [(5, -10)]


def test_a_stage_is_recomputed_only_for_its_inputs():
    model = Ratio()
    first = model.doubled
    model.bottom = 2
    assert model.doubled is first
    model.top = 7
    assert model.doubled == [14]


def test_bad_input_is_undone_whole_and_explained():
    model = Ratio()
    model.update(top=9, bottom=-1)
    assert (model.problem, model.top, model.bottom, model.result) == ("bottom is -1.", 6, 3, (4, -6))
    model.bottom = 4
    assert (model.problem, model.result) == ("", (3, -6))


def test_a_bug_reaches_the_caller_unless_that_is_a_control():
    with pytest.raises(ZeroDivisionError):
        Ratio(bottom=0)
    model = Ratio()
    with pytest.raises(ZeroDivisionError):
        model.bottom = 0
    with model.interacting():
        model.update(top=9, bottom=0)
    assert "ZeroDivisionError" in model.problem
    assert (model.top, model.bottom, model.result) == (6, 3, (4, -6))


def test_back_undoes_each_change_or_gesture_but_not_failures_or_passing_settings():
    model = Ratio()
    model.top = 1
    for top in (2, 3, 4):
        with model.interacting("drag"):
            model.top = top
    model.pause, model.bottom = 1e-9, -1
    seen = []
    for _time in range(3):
        model.back()
        seen.append(model.top)
    assert (seen, model.can_undo) == ([1, 6, 6], False)


def test_a_bad_opening_state_can_be_mended():
    model = Ratio(top=8, bottom=-1)
    assert model.result is None
    model.bottom = 2
    assert model.result == (8, -8)


def test_misuse_from_python_raises_and_changes_nothing():
    model = Ratio()
    with pytest.raises(TypeError, match="no setting 'tpo'"):
        model.update(tpo=1)
    with pytest.raises(traitlets.TraitError):
        model.update(bottom=1, top=101)
    assert (model.top, model.bottom) == (6, 3)


def test_a_control_leaves_slow_work_that_can_be_stopped_and_resumed():
    model = Ratio()
    with model.interacting():
        model.top = 9
    assert model.busy
    model.stop()
    model.work()
    assert model.stopped
    assert model.result == (6, None)
    model.resume()
    while model.busy:
        model.work()
    assert (model.result, model.progress) == ((6, -9), None)


def test_a_long_computation_shows_its_progress():
    model, seen = Ratio(), []
    model.observe(lambda change: seen.append(change.new), "progress")
    model.pause = 0.15
    assert seen[-2:] == [0.75, None]
