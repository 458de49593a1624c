"""Streets from an OpenStreetMap extract, or from any layer of lines."""

from pacroute.errors import PacrouteError, note
from pacroute.formats.registry import FORMATS, format_names
from pacroute.formats.streets.lines import Lines
from pacroute.formats.streets.osm import CREDIT, add_extract, extract_format
from pacroute.model.streets import Streets
from pacroute.settings.table import ReadOptions, named
from pacroute.settings.values import InputFile


def is_extract(given: InputFile) -> bool:
    """Whether its bytes or its name say that it is OpenStreetMap's."""
    return extract_format(given) is not None


def read_extract(given: InputFile, options: ReadOptions) -> Streets:
    """The ways that are open to the mode."""
    lines = Lines(given.file, options)
    add_extract(lines, given, options.mode)
    if not lines:
        message = (
            f"This extract has no way that is open to {named('mode')} {options.mode}. "
            "Choose another mode, or give an extract with the streets and their nodes."
        )
        raise PacrouteError("no-streets", message)
    return lines.as_streets(credit=CREDIT)


def read_layer(given: InputFile, format_name: str, options: ReadOptions) -> Streets:
    """Every line."""
    form = next(form for form in FORMATS if form.name == format_name)
    if not form.can("read_lines"):
        message = (
            "This is no file of streets. Give an OpenStreetMap extract (.osm.pbf or .osm), or "
            f"lines in one of {format_names('read_lines')}."
        )
        raise PacrouteError("wrong-format", message)
    lines = Lines(given.file, options)
    unstated = {"default_crs": options.crs} if form.has_layers else {}
    crs = form.load("read_lines")(given.data, given.file, lines.add_feature, **unstated)
    if not lines:
        message = "This holds no line. Draw each street as one, or name the layer that has them."
        raise PacrouteError("no-streets", message)
    if lines.has_unheeded_one_ways:
        note(f"Walkers go both ways on one-way streets. For cars, give {named('mode', 'drive')}.")
    return lines.as_streets(crs)
