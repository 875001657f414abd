"""Adds to the site the changelog, a page for each module in reference/api.md, and the games to play."""

import ast
import re
from pathlib import Path
from typing import Any

import griffe
from mkdocs.config.defaults import MkDocsConfig
from mkdocs.plugins import event_priority
from mkdocs.structure.files import File, Files
from mkdocs.structure.pages import Page

from sunwise.app.export.exporting import export
from sunwise.envs import GAMES

ROOT = Path(__file__).parents[1]
FOLDERS = "configs", "envs", "agents", "evaluation", "training", "app"
LIST = "reference/api.md"
# Made by unpacking a tuple, which griffe does not follow. The list describes them.
UNSEEN = {"OWN_KINDS", "PLAYING", "ROUND_OVER", "TERMINATED", "TRUNCATED"}

_SECTION = re.compile(r"^## (`[\w.]+`|Other names)\n.*?(?=^## |\Z)", re.MULTILINE | re.DOTALL)
_FIRST_CELL = re.compile(r"^\| `[^|]*", re.MULTILINE)
_NAME = re.compile(r"`([\w.]+)`")


def _path(title: str, name: str) -> str:
    """A section is named after its module, or else it gives each name's path below `sunwise`."""
    module = _NAME.fullmatch(title)
    return f"{module[1] if module else 'sunwise'}.{name}"


def _pages() -> dict[str, str]:
    """Each page's Markdown, by its title."""
    pages = {}
    for section in _SECTION.finditer((ROOT / "docs" / LIST).read_text("utf-8")):
        title, names = section[1], _NAME.findall("".join(_FIRST_CELL.findall(section[0])))
        full = "" if _NAME.fullmatch(title) else "\n    options: {show_root_full_path: true}"
        entries = [f"::: {_path(title, name)}{full}" for name in names if name not in UNSEEN]
        pages[title.strip("`")] = "\n\n".join([f"# {title}", *entries])
    return pages


def _file(title: str) -> str:
    return f"reference/api/{title.lower().replace(' ', '-')}.md"


@event_priority(100)  # before mkdocstrings, which drops a path that does not exist yet
def on_config(config: MkDocsConfig) -> None:
    # Like mypy, griffe cannot follow package-dir. These are the links that .ci/lint makes.
    (package := ROOT / ".typing" / "sunwise").mkdir(parents=True, exist_ok=True)
    for folder in FOLDERS:
        if not (package / folder).is_symlink():
            (package / folder).symlink_to(Path("../..", folder), target_is_directory=True)
    if not (package / "__init__.py").is_symlink():
        (package / "__init__.py").symlink_to("../../api/__init__.py")
    config.nav[-1]["Reference"][-1]["Python API"] += [{title: _file(title)} for title in _pages()]


def on_files(files: Files, config: MkDocsConfig) -> None:
    for title, text in _pages().items():
        files.append(File.generated(config, _file(title), content=text))
    changelog = (ROOT / "CHANGELOG.md").read_text("utf-8").replace("](docs/", "](")
    files.append(File.generated(config, "changelog.md", content=changelog))


def on_post_build(config: MkDocsConfig) -> None:
    for game in GAMES:
        if not (folder := Path(config.site_dir, "play", game)).exists():
            export("medium", folder, game)


def on_page_markdown(markdown: str, page: Page, **_: Any) -> str:
    """Links each name in the list to its entry, the changelog to its copy in the site, and the games."""
    markdown = markdown.replace("../CHANGELOG.md", "changelog.md")
    games = ", ".join(f'<a href="play/{name}/index.html">{kind.title}</a>' for name, kind in GAMES.items())
    markdown = markdown.replace("<!-- games to play -->", f"**Play before you install anything:** {games}.")

    def linked(section: re.Match[str]) -> str:
        def link(name: re.Match[str]) -> str:
            return name[0] if name[1] in UNSEEN else f"[{name[0]}][{_path(section[1], name[1])}]"

        return _FIRST_CELL.sub(lambda cell: _NAME.sub(link, cell[0]), section[0])

    return _SECTION.sub(linked, markdown) if page.file.src_uri == LIST else markdown


class FieldComments(griffe.Extension):
    """Lists a class's declared fields, each with the comment at the end of its line."""

    def on_class_members(self, *, node: Any, cls: griffe.Class, agent: Any, **_: Any) -> None:
        if not cls.docstring or "Schema" in map(str, cls.bases):  # the manual has tables of those keys
            return
        lines, fields = agent.code.splitlines(), []
        for field in node.body:
            name = ast.unparse(field.target) if isinstance(field, ast.AnnAssign) else "_"
            code, _sign, comment = lines[field.end_lineno - 1].partition("  # ")
            if not name.startswith("_") and "repr=False" not in code:
                fields.append(f"    {name}: {comment}")
        if fields:
            cls.docstring.value += "\n\nAttributes:\n" + "\n".join(fields)
