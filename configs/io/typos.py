"""YAML as people type it: what is set aside, and the cause of each mistake that cannot be."""

import re

import yaml

from sunwise.configs.errors import InputError

_SPACES = re.compile("[\N{NO-BREAK SPACE}\u2000-\u200a\u202f\u3000]")
_INVISIBLE = re.compile("[\N{BYTE ORDER MARK}\N{ZERO WIDTH SPACE}\N{SOFT HYPHEN}\u200e\u200f\u2060]")
_FENCE = re.compile(r"\s*(```|~~~)\w*")
# Word processors curl the quotes around a whole value.
_CURLED = re.compile(r"^(\s*(?:[^\s#'\"][^#'\"]*?:|-) +)(?:[“„]([^“”\"\\]*)[”“]|‘([^‘’\"\\]*)’)(?=$| +#)")
_UNSPACED = re.compile(r"\s*([^\W\d][\w.]*) *([:=])(?!\s|$)|\s*([^\W\d][\w.]*) *(=)")


def tidied(text: str, source: str) -> str:
    """The text without what editors and chats add to it. Its lines keep their numbers."""
    lines = []
    for number, line in enumerate(_SPACES.sub(" ", _INVISIBLE.sub("", text)).splitlines(), 1):
        line = "" if _FENCE.fullmatch(line.rstrip()) else line.rstrip()
        if re.match(r" *\t\s*[^#\s]", line):  # nobody knows how deep a tab was meant to go
            raise InputError(f"{source}, line {number}: it is indented with a tab; use spaces")
        lines.append(_CURLED.sub(r'\1"\2\3"', line.replace("\t", " ")))
    return "\n".join(lines)


def check_scalar(node: yaml.ScalarNode, source: str) -> None:
    """Refuses a value that YAML would read, but not as it was meant."""
    where = f"{source}, line {node.start_mark.line + 1}"
    if re.search("[\ud800-\udfff]", node.value):
        raise InputError(f"{where}: it has an escape that is only half a character")
    if not node.tag.startswith("tag:yaml.org,2002:"):
        raise InputError(f"{where}: YAML takes a word that begins with ! for a tag; put the value in quotes")


def lines_of(node: yaml.ScalarNode, text: str) -> str | None:
    """A value that is written under its key, an item to a line. YAML would run those lines together."""
    start, end = node.start_mark, node.end_mark
    if node.style or start.line == end.line or text[start.index - start.column : start.index].strip():
        return None
    return "\n".join(filter(None, map(str.strip, text[start.index : end.index].split("\n"))))


def explained(error: yaml.MarkedYAMLError, text: str, source: str) -> InputError:
    """The parser's complaint in plain words. It often points to the line after the mistake."""
    lines = text.split("\n")
    at = min(error.problem_mark.line if error.problem_mark else 0, len(lines) - 1)
    begun = error.context_mark.line if error.context_mark and "simple key" in str(error.context) else at
    first = next((n for n, line in enumerate(lines) if line.strip(" -") and line.lstrip()[0] != "#"), at)
    before = next((n for n in reversed(range(at)) if lines[n].split("#")[0].strip()), at)
    for number in dict.fromkeys([first, begun, before, at]):
        if found := _UNSPACED.match(lines[number]):
            key = found[1] or found[3]
            return InputError(f"{source}, line {number + 1}: write `{key}: `, with a colon and then a space")
        if number in (first, begun) and _is_prose(lines[number]):
            return InputError(
                f"{source}, line {number + 1}: {lines[number].strip()!r:.60} is not a `key: value` line; "
                "begin a title or a remark with #, and indent the rest of a long value"
            )
    problem = str(error.problem)
    if "mapping values" in problem:
        problem = "it has a second colon, or is indented further than the key before it"
    elif "<block end>" in problem or "'-' indicator" in problem:
        problem = "its indentation fits no line above it, or something follows a closing quote or bracket"
    elif "end of stream" in problem or "<stream end>" in problem:
        problem = "a quote or a bracket is not closed"
    elif "escape" in problem:
        problem = "a backslash is special between double quotes; use single quotes, or none"
    return InputError(f"{source}, line {at + 1}: not valid YAML: {problem}")


def _is_prose(line: str) -> bool:
    return line[:1].isalnum() and not re.search(r":( |$)", line)
