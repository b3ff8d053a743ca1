import sys
from pathlib import Path

# Last on the path, so that the checkout supplies `benchmarks` without hiding the installed fdawidgets.
sys.path.append(str(Path(__file__).parents[2]))
