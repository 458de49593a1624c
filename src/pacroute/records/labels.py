"""Which of the user's own columns tells people what a row is, where its id is only a number."""

from collections.abc import Mapping
from itertools import combinations

import numpy as np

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
        "stazione locatie school hospital clinic church museum hotel farm park office branch "
        "venue landmark"
    )
)
_MOVERS = set(
    words(
        "pacman agent vehicle van truck car boat drone robot walker courier driver rider pilot "
        "person worker surveyor technician volunteer member crew team callsign fahrer fahrzeug"
    )
)
_NAMES = set(
    words(
        "name label title nom nombre nome naam bezeichnung navn namn nimi nazwa název naziv név "
        "nume isim όνομα название наименование назва име"
    )
)
_ADDRESSES = set(
    words("address streetaddress adresse anschrift adres adress dirección indirizzo endereço адрес")
)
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
_MOST_TRIED_TOGETHER = 4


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
    return len(forms) + 3 if whole in _ADDRESSES and not of_pacmans else 0


def likely_labels(extra: Mapping[str, Texts], of_pacmans: bool) -> Texts | None:
    """The cells of the likeliest column. One that tells the rows apart outranks a better name.

    Failing that, two may do so together, as a site and the number of a plot within it.
    """
    ranks = {name: rank for name in extra if (rank := label_rank(name, of_pacmans))}
    samples = {
        name: extra[name][:_SAMPLED_ROWS]
        for name in sorted(ranks, key=ranks.__getitem__)
        if not (meaning(name) and count_pairs(extra[name]))  # as under `Location`
    }
    for name, sample in samples.items():
        if _tells_apart(sample):
            return extra[name]
    for two in combinations(list(samples)[:_MOST_TRIED_TOGETHER], 2):
        first, second = (name for name in extra if name in two)
        if _tells_apart(_joined(samples[first], samples[second])):
            return _joined(extra[first], extra[second])
    for name, sample in samples.items():
        if _count_distinct(sample) * _MOST_ROWS_A_LABEL >= np.count_nonzero(sample != ""):
            return extra[name]
    return None


def _count_distinct(cells: Texts) -> int:
    return len(set(cells.tolist()) - {""})


def _tells_apart(cells: Texts) -> bool:
    return _count_distinct(cells) >= _DISTINCT_SHARE * len(cells)


def _joined(first: Texts, second: Texts) -> Texts:
    between = np.where((first != "") & (second != ""), " / ", "")
    return np.strings.add(np.strings.add(first, between), second)
