"""The map, clock and legend that the replay and the editor share, as one HTML page."""

import json
import re
from base64 import b64encode
from collections.abc import Mapping, Sequence
from hashlib import sha256
from importlib.resources import files
from importlib.resources.abc import Traversable
from string import Template
from typing import Any

PLAYER = files("pacroute.player") / "static"

_SOURCE_MAP_COMMENT = re.compile(r"^//# sourceMappingURL=.*", re.MULTILINE)


def render_page(
    *,
    title: str,
    panel: str,
    entry: str,
    data: dict[str, Any],
    overlay: str = "",
    folders: Mapping[str, Traversable] = {},
) -> str:
    """The page that runs the module `entry`. Only `data` may hold users' text.

    `panel` is the side menu's HTML and `overlay` lies on the map. The modules and styles of
    `folders` join the player's, and a module is imported as `NAME/file.js`.
    """
    leaflet = files("xstatic.pkg.leaflet") / "data"
    folders = {"player": PLAYER, **folders}
    scripts = {
        "leaflet": _SOURCE_MAP_COMMENT.sub("", (leaflet / "leaflet.js").read_text("utf-8")),
        "import_map": _import_map(folders),
        "start": f'import "{entry}";',
    }
    styles = [
        leaflet / "leaflet.css",
        *(f for each in folders.values() for f in _files(each, ".css")),
    ]
    return Template((PLAYER / "page.html").read_text("utf-8")).substitute(
        scripts,
        title=title,
        policy=_content_policy(list(scripts.values())),
        styles="\n".join(file.read_text("utf-8") for file in styles),
        panel=panel,
        overlay=overlay,
        data=_script_safe_json(data),
    )


def data_url(media_type: str, content: bytes) -> str:
    """An address that holds its own content."""
    return f"data:{media_type};base64,{b64encode(content).decode()}"


def _files(folder: Traversable, extension: str) -> list[Traversable]:
    found = (file for file in folder.iterdir() if file.name.endswith(extension))
    return sorted(found, key=lambda file: file.name)


def _import_map(folders: Mapping[str, Traversable]) -> str:
    """Browsers load no module files from disk, but they do follow a map to data URLs."""
    imports = {}
    for prefix, folder in folders.items():
        for file in _files(folder, ".js"):
            name = f"{prefix}/{file.name}"
            source = f"{file.read_text('utf-8')}//# sourceURL={name}\n"
            imports[name] = data_url("text/javascript", source.encode())
    return json.dumps({"imports": imports}, indent=0)


def _content_policy(scripts: Sequence[str]) -> str:
    hashes = (b64encode(sha256(script.encode()).digest()).decode() for script in scripts)
    allowed = " ".join(f"'sha256-{digest}'" for digest in hashes)
    return (
        f"default-src 'none'; script-src data: {allowed}; style-src 'unsafe-inline'; "
        "img-src data: http: https:; connect-src 'self'; base-uri 'none'; form-action 'none'"
    )


def _script_safe_json(data: dict[str, Any]) -> str:
    """With no `<` in it, no text can close the script element that holds it."""
    return json.dumps(data, separators=(",", ":"), allow_nan=False).replace("<", "\\u003c")
