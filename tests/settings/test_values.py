from datetime import UTC, datetime

import pytest

from pacroute.errors import PacrouteError
from pacroute.settings import values
from pacroute.settings.table import SolveOptions, chosen


def test_now_is_now():
    before = datetime.now(UTC).replace(microsecond=0)
    assert before <= values.start_time("now") <= datetime.now(UTC)


@pytest.mark.parametrize("value", ["tomorrow", "01/02/2030", "0001-01-01T00:00+05:00", 5])
def test_anything_else_is_refused(value):
    with pytest.raises(PacrouteError, match="ISO 8601"):
        chosen(SolveOptions, {"start_time": value})
