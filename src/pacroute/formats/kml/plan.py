"""A Plan as KML, in the layout that was asked for."""

from typing import BinaryIO

from pacroute.errors import warn
from pacroute.formats.kml.adapter import KmlWriter
from pacroute.formats.kml.animation import AnimatedLayout
from pacroute.formats.kml.icons import IconAddress, embedded_address
from pacroute.formats.kml.itinerary import ItineraryLayout
from pacroute.model.plan import Plan
from pacroute.settings.table import WriteOptions, named

# What Google Earth on the web is reported to take.
_MOST_WEB_FEATURES, _MOST_WEB_VERTICES = 10_000, 250_000


def write_plan(
    plan: Plan,
    stream: BinaryIO,
    options: WriteOptions,
    icon_address: IconAddress = embedded_address,
) -> None:
    """Write the animation, or the itinerary."""
    kml = KmlWriter(stream)
    layout = ItineraryLayout if options.itinerary else AnimatedLayout
    layout(plan, kml, options, icon_address).write()
    if kml.features > _MOST_WEB_FEATURES or kml.vertices > _MOST_WEB_VERTICES:
        warn(
            "large-kml",
            f"The KML has {kml.features:,} features and {kml.vertices:,} vertices; Google Earth on "
            f"the web takes {_MOST_WEB_FEATURES:,} and {_MOST_WEB_VERTICES:,}. Open it in Earth "
            f"Pro, or leave out the pins with {named('no_fruit')}, "
            f"or write a file a Pacman with {named('split')}.",
        )
