"""The mathematics: arrays in, frozen results out. Each subject lists its own public names."""

from fdawidgets.compute import functional, regression, sphere, splines
from fdawidgets.compute.functional import *  # noqa: F403
from fdawidgets.compute.regression import *  # noqa: F403
from fdawidgets.compute.sphere import *  # noqa: F403
from fdawidgets.compute.splines import *  # noqa: F403
from fdawidgets.core.progress import watch_progress

__all__ = ["watch_progress"]
__all__ += functional.__all__
__all__ += regression.__all__
__all__ += sphere.__all__
__all__ += splines.__all__
