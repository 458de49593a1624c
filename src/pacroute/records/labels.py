"""Which of the user's own columns tells people what a row is, where its id is only a number."""

from collections.abc import Mapping

from pacroute.geometry.units import words
from pacroute.model.arrays import Texts
from pacroute.records.names import meaning, name_words
from pacroute.records.pairs import count_pairs

_PLACES = set(
    words(
        "site plot subplot quadrat station stn place location locality point waypoint wpt stop "
        "spot pin marker target fruit tree turbine well borehole pump sensor gauge trap nest tower "
        "mast pole sample transect parcel asset facility building store shop customer client "
        "standort ort punkt messstelle lieu sitio lugar punto estación parcela parcelle sito "
        "stazione locatie"
    )
)
_MOVERS = set(
    words(
        "pacman agent vehicle van truck car boat drone robot walker courier driver rider pilot "
        "person worker surveyor technician volunteer member crew team callsign fahrer fahrzeug"
    )
)
_NAMES = {"name", "label", "title", "nom", "nombre", "nome", "naam", "bezeichnung"}
_CODES = {"id", "code", "no", "nr", "num", "number", "nummer", "numero", "codigo", "ref", "tag"}
# Whatever has a name or a code of these kinds, it is not the row's own.
_ATTRIBUTES = set(
    words(
        "country state county province region district city zip post postal area phone house gate "
        "door access species scientific common taxon file layer feature type class category status "
        "color colour owner user contact project parent"
    )
)
_SAMPLED_ROWS = 1000
_DISTINCT_SHARE = 0.8
_MOST_ROWS_A_LABEL = 3


def label_rank(name: str, of_pacmans: bool = False) -> int:
    """How likely a column of this name labels its rows: 1 is the likeliest, and 0 is not at all."""
    parts = name_words(name)
    whole = "".join(parts)
    groups = (_MOVERS, _PLACES) if of_pacmans else (_PLACES,)
    forms = [(nouns, endings) for nouns in groups for endings in (_NAMES, {""}, _CODES)]
    for rank, (nouns, endings) in enumerate(forms, 1):
        for ending in endings:
            if whole.endswith(ending) and whole.removesuffix(ending) in nouns:
                return rank
            if whole.startswith(ending) and whole.removeprefix(ending) in nouns:
                return rank
    if parts and _ATTRIBUTES.isdisjoint(parts) and (of_pacmans or _MOVERS.isdisjoint(parts)):
        if not _NAMES.isdisjoint((parts[0], parts[-1])):
            return len(forms) + 1
        if whole in _CODES or parts[-1] in ("id", "code"):
            return len(forms) + 2
    return 0


def likely_labels(extra: Mapping[str, Texts], of_pacmans: bool) -> Texts | None:
    """The cells of the likeliest column. One that tells the rows apart outranks a better name."""
    found: list[tuple[bool, int, int, str]] = []
    for name, cells in extra.items():
        if rank := label_rank(name, of_pacmans):
            sample = cells[:_SAMPLED_ROWS].tolist()
            given = [cell for cell in sample if cell]
            distinct = len(set(given))
            is_position = meaning(name) and count_pairs(cells)  # as under `Location`
            if distinct * _MOST_ROWS_A_LABEL >= len(given) and not is_position:
                found.append((distinct < _DISTINCT_SHARE * len(sample), rank, len(found), name))
    return extra[min(found)[-1]] if found else None
