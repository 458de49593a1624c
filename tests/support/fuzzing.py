"""Damages sample files at random, and checks that a parser either reads or refuses each result.

PACROUTE_FUZZ_ROUNDS multiplies the number of tries, and PACROUTE_FUZZ_SEED picks other ones.
"""

import io
import os
import random
import re
import zipfile
from contextlib import suppress

from pacroute.errors import PacrouteError, recorded_warnings

ROUNDS = int(os.environ.get("PACROUTE_FUZZ_ROUNDS", "1"))
SEED = os.environ.get("PACROUTE_FUZZ_SEED", "0")

_NUMBERS = [
    *b"0 -0 -1 90 -90 91 180 -180 360 1e308 -1e308 1e999 5e-324 nan NaN inf 1,5 1.234,5".split(),
    *b"1_0 0x10 . - 1e 2147483648 99999999999999999999 null true [] {} 12:60:61".split(),
    *(text.encode() for text in ("", "٣", "²", "−1", "33°51'36\"S", "5 km/h", "9" * 5000)),
]
_SIGNS = [
    *(bytes([sign]) for sign in b"\0\t\n\r \"#&'+,-./:;<=>[\\]_{|}\x1e\x7f\x80\xff"),
    *b"\xef\xbb\xbf \xff\xfe _x000D_ _xD800_ \\ud800 &#0; <![CDATA[ ]]> <!-- extra: sep=".split(),
]
_NUMBER = re.compile(rb"-?\d+(?:\.\d+)?")
_WORD = re.compile(rb"[A-Za-z_]+")
# An innermost element, list, object or text, an attribute, or a line.
_PIECES = [
    re.compile(pattern)
    for pattern in (
        rb"<([\w:]+)[^<>]*+(?:(?<=/)>|>[^<]*+</\1>)",
        rb'\[[^][]*+\]|\{[^{}]*+\}|"[^"]*+"',
        rb' \w+="[^"]*+"',
        rb"[^\n]*+\n",
    )
]


def fuzz(parse, samples, tries):
    """`parse` takes bytes. It must read each sample, and may raise only a PacrouteError."""
    with recorded_warnings(lambda _: None):
        for sample in samples:
            parse(sample)
        for number in range(tries * ROUNDS):
            chance = random.Random(f"{SEED} {number}")
            data = mutated(chance.choice(samples), chance)
            try:
                with suppress(PacrouteError):
                    parse(data)
            except Exception as error:
                error.add_note(f"Try {number} of seed {SEED} was {data!r}")
                raise


def mutated(data, chance):
    """The bytes with a few faults. In an archive, those are mostly within one of its parts."""
    if data.startswith(b"PK") and chance.random() < 0.9:
        return _with_mutated_part(data, chance)
    for _ in range(chance.choice((1, 1, 2, 3, 6))):
        data = _with_one_fault(data, chance)
    return data


def _with_mutated_part(data, chance):
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        parts = {name: archive.read(name) for name in archive.namelist()}
    weights = [10 if re.search(r"sheet\d|\.kml", name) else 1 for name in parts]
    [chosen] = chance.choices(list(parts), weights)
    with zipfile.ZipFile(stream := io.BytesIO(), "w") as archive:
        for name, content in parts.items():
            archive.writestr(
                zipfile.ZipInfo(name), mutated(content, chance) if name == chosen else content
            )
    return stream.getvalue()


def _with_one_fault(data, chance):
    """Most faults keep the syntax, so that they reach the code behind it."""
    pattern = chance.choice((_NUMBER, _NUMBER, _WORD, *_PIECES))
    found = list(pattern.finditer(data))
    if found and chance.random() < 0.8:
        (start, end), other = chance.choice(found).span(), chance.choice(found)[0]
        alike = [other, other, b"", data[start:end] * 2, data[start:end] + other]
        new = chance.choice(_NUMBERS if pattern is _NUMBER else alike)
    else:
        start = chance.randrange(len(data) + 1)
        end = start + chance.choice((0, 0, 1, 1, 5, len(data)))
        new = chance.choice((b"", chance.randbytes(1), *chance.sample(_SIGNS, 4)))
    return data[:start] + new + data[end:]
