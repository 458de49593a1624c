"""Every file that `pacroute solve` writes of a plan. Several come as one zip file."""

from dataclasses import replace
from pathlib import PurePath

from pacroute.errors import UsageError, quoted
from pacroute.files.layers import zipped
from pacroute.files.outputs import bytes_of
from pacroute.formats.registry import Output, format_named
from pacroute.model.colors import pacman_colors
from pacroute.model.game import Game
from pacroute.model.plan import Plan
from pacroute.run.saving import choose_leftovers, render, writers
from pacroute.settings.table import JobOptions, WriteOptions, named
from pacroute.solvers.leftovers import game_of_leftovers


def plan_file(plan: Plan, format_name: str, options: JobOptions) -> tuple[str, bytes]:
    """How its name ends, and its bytes. It is named apart from the game, which may be as well."""
    form = format_named(format_name, "write_plan")
    colors = colors_of(plan.game, options)
    routes = (replace(route, color=it) for route, it in zip(plan.routes, colors, strict=True))
    plan = replace(plan, routes=tuple(routes))
    if form.is_mission:
        return f".{form.name}.zip", render(plan, form.name, options.writing)
    if not options.writing.split:
        ending = form.plan_ending or f".plan{''.join(form.extensions[:1])}"
        return ending, render(plan, form.name, options.writing)
    name = PurePath(plan.game.source.file or "game").stem + form.batch_ending()
    files = writers(plan, [Output(name, form)], options.writing)
    return f"{form.batch_ending()}.zip", zipped({path: bytes_of(write) for path, write in files})


def leftovers_file(game: Game, plan: Plan, format_name: str) -> tuple[str, bytes]:
    """The same for the fruits of the game that its plan leaves."""
    ending = f".leftovers{format_named(format_name, 'write_game').extensions[0]}"
    choose_leftovers(f"game{ending}", plan.rules)
    return ending, render(game_of_leftovers(game, plan), format_name, WriteOptions())


def colors_of(game: Game, options: JobOptions) -> list[str]:
    """Each Pacman's. A name that is nobody's is refused, as the command would."""
    colors, ids = options.solving.colors, [pacman.id for pacman in game.pacmans]
    for unknown in sorted(colors.keys() - ids):
        raise UsageError(
            f"{named('colors')} names {quoted(unknown)}, who is no Pacman of this game. "
            "Change it under Download options."
        )
    return list(map(colors.get, ids, pacman_colors(len(ids))))
