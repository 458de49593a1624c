import random
from itertools import chain

import numpy as np
import pytest

from pacroute.model.arrays import objects
from pacroute.records.entries import Entries, KeyedColumns

KEYS = "abcdef"


def entries(rows):
    owners = [at for at, row in enumerate(rows) for _ in row]
    keys, values = ([cell[part] for row in rows for cell in row] for part in (0, 1))
    return Entries.of(owners, keys, objects(values))


@pytest.mark.parametrize("seed", range(20))
def test_columns_act_as_a_dict_for_each_row_would(seed):
    chance = random.Random(seed)
    rows = [
        {key: chance.choice("xyz") for key in chance.sample(KEYS, chance.randrange(5))}
        for _ in range(6)
    ]
    columns = KeyedColumns(entries([row.items() for row in rows]), len(rows))
    for step in range(12):
        key, is_chosen = chance.choice(KEYS), np.array([chance.random() < 0.5 for _ in rows])
        chosen = [rows[at] for at in np.flatnonzero(is_chosen)]
        if step == 6:
            columns.repeat(is_chosen + 1)
            rows = [dict(rows[at]) for at in np.arange(len(rows)).repeat(is_chosen + 1)]
        elif step % 2:
            columns.set(key, np.flatnonzero(is_chosen), str(step))
            for row in chosen:
                row[key] = str(step)
        else:
            taken = columns.pop(key, is_chosen).values.tolist()
            assert taken == [row.pop(key) for row in chosen if key in row]
        assert list(columns) == list(dict.fromkeys(chain(*rows)))
        assert columns.get(key).tolist() == [row.get(key, "") for row in rows]


def test_a_repeated_keys_different_texts_are_joined_where_it_first_stands():
    first = [("a", ""), ("b", "1"), ("a", "2"), ("b", "1"), ("b", "3")]
    merged = entries([first, [("b", "4"), ("b", "4")]]).merged()
    assert list(merged.of_row(0).items()) == [("b", "1; 3"), ("a", "2")]
    assert merged.of_row(1) == {"b": "4"}
