"""How the server answers the page: a result or errors, and warnings, in the usual words."""

import os
import re
import traceback
from collections.abc import Callable

from pacroute.errors import PacrouteError, Problem, our_fault, recorded_warnings
from pacroute.model.records.problems import every_error
from pacroute.web.document import Json, culprit

_MOST_ERRORS = 20
_LINE_AFTER_ID = re.compile(r"""(?<=['"]) \(line [0-9]+\)""")


def answer(work: Callable[[], Json], document: Json | None = None) -> Json:
    """What `work` returns, with `errors` and `warnings`, which point into `document`."""
    result: Json = {}
    errors: list[PacrouteError] = []
    with recorded_warnings(lambda _: None) as warnings:
        try:
            result = work()
        except PacrouteError as error:
            errors = every_error(error)[:_MOST_ERRORS]
        except Exception as fault:
            errors = [_our_fault(fault)]
    return {
        **result,
        "errors": [problem_json(error, document) for error in errors],
        "warnings": [problem_json(warning, document) for warning in warnings],
    }


def problem_json(problem: Problem, document: Json | None = None) -> Json:
    """A file's problem names its line. A document's has no line to name, so it names its piece."""
    if document is None:
        return {"text": str(problem), "culprit": None}
    text = _LINE_AFTER_ID.sub("", problem.message)
    return {"text": text, "culprit": culprit(document, problem.line)}


def _our_fault(fault: Exception) -> PacrouteError:
    if os.environ.get("PACROUTE_TRACEBACK"):
        traceback.print_exception(fault)
    return our_fault(fault, "'pacroute edit'")
