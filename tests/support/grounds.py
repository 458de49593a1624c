"""Small files of real ground: an extract, a coast and bounds."""

import json

import numpy as np

GAME = """Type,id,Lat,Lon,Alt,Speed/Weight,Radius
P,Van,50.0001,8.0,0,5,0
F,Mill,50.0021,8.003,0,1,
"""
EXTRACT = """<?xml version="1.0"?><osm version="0.6">
<node id="1" lat="50" lon="8"/><node id="2" lat="50" lon="8.003"/>
<node id="3" lat="50.002" lon="8.003"/><node id="4" lat="50.002" lon="8"/>
<way id="1"><nd ref="1"/><nd ref="2"/><nd ref="3"/><tag k="highway" v="residential"/></way>
<way id="2"><nd ref="3"/><nd ref="4"/><tag k="highway" v="residential"/></way>
</osm>"""
UNUSED_STREET = 50.002, 8.0015
ISLAND = 50.002, 8.0006
FAR_ISLAND = 52.0, 9.0


def disc(lat, lon, radius_deg, corners):
    turns = np.linspace(0, 2 * np.pi, corners, endpoint=False)
    ring = np.column_stack((lon + radius_deg * np.cos(turns), lat + radius_deg * np.sin(turns)))
    return [*ring.tolist(), ring[0].tolist()]


def _zones(**rings):
    features = [
        {
            "type": "Feature",
            "properties": {"name": name},
            "geometry": {"type": "Polygon", "coordinates": [ring]},
        }
        for name, ring in rings.items()
    ]
    return json.dumps({"type": "FeatureCollection", "features": features})


def put_ground(folder):
    """game.csv, town.osm, coast.geojson, which is vast and mostly far away, and field.geojson."""
    files = {
        "game.csv": GAME,
        "town.osm": EXTRACT,
        "coast.geojson": _zones(near=disc(*ISLAND, 0.0004, 12), far=disc(*FAR_ISLAND, 0.1, 5001)),
        "field.geojson": _zones(field=disc(50.001, 8.0015, 0.003, 8)),
    }
    for name, text in files.items():
        (folder / name).write_text(text)
