"""From a file as people save it to points or curves: sources → cells → table → points, curves."""
