"""The mathematics: arrays in, frozen results out."""
from fdawidgets.compute.waves import Waves as Waves
from fdawidgets.compute.waves import cut_waves as cut_waves
