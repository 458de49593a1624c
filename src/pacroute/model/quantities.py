"""The valid ranges of what Pacmans and fruits carry besides a position."""

import math

from pacroute.geometry.ranges import Range

SPEED = Range("speed", "metres a second, above 0", math.ulp(0.0))
RADIUS = Range("radius", "metres, from 0 up", 0)
WEIGHT = Range("weight", "a finite number")
DWELL = Range("dwell", "seconds, from 0 up", 0)
