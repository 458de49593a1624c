"""Fruits' names beside their dots: never on each other, a Pacman or the map's edge."""

from collections import Counter
from collections.abc import Iterator, Sequence
from functools import cache, partial
from typing import NamedTuple

import numpy as np
from matplotlib.artist import Artist
from matplotlib.collections import LineCollection
from matplotlib.lines import Line2D

from pacroute.formats.picture.canvas import GOLDEN_RATIO, size_pt
from pacroute.formats.picture.ground import Ground
from pacroute.formats.picture.marks import LABEL_Z, Marks
from pacroute.formats.picture.room import Box, Room
from pacroute.geometry.geodesic import Floats

_FONT_PT = 8
_PAD_PT = 1.0
_LEADERS_PT = (0, 9, 20)
_RING_PT = 4.5
_HALO_PT = 4
_SIDES = ((0, 1), (1, 0), (-1, 0), (0, -1), (1, 0.4), (-1, 0.4), (1, -0.4), (-1, -0.4))
# Costs count the cells of routes that a label hides.
_DOT_CELL_COST, _STRANGER_CELL_COST, _LEADER_PT_COST, _NEXT_SIDE_COST = 10, 4, 3, 1
_MOST_HIDDEN_SHARE = 0.15  # of the map, by labels that lie on dots; the routes must still show
_PATCH_PT, _MOST_TRIES_IN_A_PATCH = 24, 16


class Surroundings(NamedTuple):
    """What labels never hide, and what they had better not."""

    pacmans: Room
    dots: Room
    lines: Room


class _Place(NamedTuple):
    box: Box
    leader_end_pt: tuple[float, float] | None


class Labeller:
    """Finds room for names, and draws them."""

    def __init__(self, ground: Ground, marks: Marks, around: Surroundings) -> None:
        self._ground, self._marks, self._around = ground, marks, around
        self._labels, self._pointers = Room(ground.size_pt), Room(ground.size_pt)
        self._half_mark_pt = max(marks.dot_pt, _RING_PT) / 2
        self._size_pt = cache(partial(size_pt, ground.figure, size=_FONT_PT))
        self._places: dict[int, _Place] = {}

    def draw(self, points_pt: Floats, texts: Sequence[str], noun: str) -> list[Artist]:
        """Label the points that have room, and say in a footnote how many have none."""
        spots = [(index, *points_pt[index].tolist()) for index in _worth_trying(points_pt)]
        for index, x_pt, y_pt in spots:
            self._settle(index, x_pt, y_pt, texts[index], may_hide_dots=False)
        allowance_pt2 = _MOST_HIDDEN_SHARE * self._ground.size_pt.prod()
        for index, x_pt, y_pt in spots:
            if index not in self._places and allowance_pt2 > 0:
                allowance_pt2 -= self._settle(index, x_pt, y_pt, texts[index], may_hide_dots=True)
        if left_out := len(texts) - len(self._places):
            self._ground.add_footnote(f"No room for {left_out:,} of {len(texts):,} {noun}")
        written = [self._write(texts[index], box) for index, (box, _) in self._places.items()]
        return [*self._point_out(points_pt), *written]

    def _settle(
        self, index: int, x_pt: float, y_pt: float, text: str, may_hide_dots: bool
    ) -> float:
        """Take the best place for a label, and return its area, or 0 if there is none."""
        if self._labels.taken_near(x_pt, y_pt, 0.5):  # a label hides this dot
            return 0
        # Measuring a text is slow, so the sum of its letters decides whether that is worthwhile.
        rough_pt = sum(self._size_pt(letter)[0] for letter in text), _FONT_PT
        if not any(self._offers(x_pt, y_pt, rough_pt, may_hide_dots)):
            return 0
        offers = self._offers(x_pt, y_pt, self._size_pt(text), may_hide_dots)
        if not (best := min(offers, key=lambda offer: offer[0], default=None)):
            return 0
        box, leader_end_pt = self._places[index] = best[1]
        self._labels.take(box)
        self._pointers.take(Box.round(x_pt, y_pt, self._half_mark_pt))
        if leader_end_pt:
            self._pointers.take(_between(x_pt, y_pt, *leader_end_pt))
        return (box.right - box.left) * (box.top - box.bottom)

    def _offers(
        self, x_pt: float, y_pt: float, text_pt: tuple[float, float], may_hide_dots: bool
    ) -> Iterator[tuple[int, _Place]]:
        """The free places round a point, each with its cost."""
        pacmans, dots, lines = self._around
        width_pt, height_pt = (side_pt + 2 * _PAD_PT for side_pt in text_pt)
        near_pt = self._half_mark_pt + 2  # a cell to spare, as both are rounded outwards
        own = Box.round(x_pt, y_pt, self._half_mark_pt)
        for leader_pt in _LEADERS_PT:
            for rank, (east, north) in enumerate(_SIDES):
                end_pt = x_pt + east * (near_pt + leader_pt), y_pt + north * (near_pt + leader_pt)
                left = end_pt[0] + (east - 1) * width_pt / 2
                bottom = end_pt[1] - height_pt * (0 if north > 0 else 1 if north else 0.5)
                box = Box(left, bottom, left + width_pt, bottom + height_pt)
                hidden = dots.taken_in(box)
                if (hidden and not may_hide_dots) or not dots.holds(box):
                    continue
                if any(room.taken_in(box) for room in (self._labels, self._pointers, pacmans)):
                    continue
                if leader_pt and self._labels.taken_in(_between(x_pt, y_pt, *end_pt)):
                    continue
                cost = hidden * _DOT_CELL_COST + lines.taken_in(box) + rank * _NEXT_SIDE_COST
                if leader_pt:
                    yield cost + leader_pt * _LEADER_PT_COST, _Place(box, end_pt)
                else:  # with no leader, it may be read as the name of any dot that is as near
                    halo = box.padded(_HALO_PT)
                    strangers = dots.taken_in(halo) - dots.taken_in(halo.within(own))
                    yield cost + strangers * _STRANGER_CELL_COST, _Place(box, None)

    def _write(self, text: str, box: Box) -> Artist:
        return self._ground.axes.text(
            (box.left + box.right) / 2,
            (box.bottom + box.top) / 2,
            text,
            ha="center",
            va="center",
            size=_FONT_PT,
            bbox={"facecolor": self._ground.look.ground, "linewidth": 0, "alpha": 0.85, "pad": 0.7},
            zorder=LABEL_Z,
            in_layout=False,
        )

    def _point_out(self, points_pt: Floats) -> list[Artist]:
        """Lines to the labels that stand off, and in a crowd a ring round each named dot."""
        look, leaders = self._ground.look, []
        for index, (_, end_pt) in self._places.items():
            if end_pt:
                way_pt = end_pt - points_pt[index]
                start_pt = points_pt[index] + way_pt * self._half_mark_pt / np.hypot(*way_pt)
                leaders.append([start_pt, end_pt])
        pointers: list[Artist] = [LineCollection(leaders, colors=look.ink, linewidths=0.6)]
        if self._marks.is_crowded:
            named_pt = points_pt[list(self._places)]
            pointers.append(
                Line2D(*named_pt.T, ls="", marker="o", ms=_RING_PT, mfc="none", mec=look.ink)
            )
        for pointer in pointers:
            self._ground.axes.add_artist(pointer).set(zorder=LABEL_Z, in_layout=False)
        return pointers


def _worth_trying(points_pt: Floats) -> Iterator[int]:
    """Indices in an order that spreads over all routes. A patch has room for few of its names."""
    order = np.argsort(np.arange(len(points_pt)) * GOLDEN_RATIO % 1, kind="stable")
    tries: Counter[complex] = Counter()
    patches = points_pt[order] // _PATCH_PT @ (1, 1j)
    for index, patch in zip(order.tolist(), patches.tolist(), strict=True):
        tries[patch] += 1
        if tries[patch] <= _MOST_TRIES_IN_A_PATCH:
            yield index


def _between(x_pt: float, y_pt: float, end_x_pt: float, end_y_pt: float) -> Box:
    """A box round a leader line."""
    (left, right), (bottom, top) = sorted((x_pt, end_x_pt)), sorted((y_pt, end_y_pt))
    return Box(left - 0.5, bottom - 0.5, right + 0.5, top + 0.5)
