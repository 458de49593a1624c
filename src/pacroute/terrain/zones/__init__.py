"""Shortest ways round no-go zones, anywhere on Earth.

Zones are merged where their edges are straight: in longitude and latitude (`area`). Ways are found
where legs are straight: in planes through the Earth's centre (`walls`, `view`, `graph`). A long leg
that a map would draw through a zone then gets turns (`legs`).
"""
