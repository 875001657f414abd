"""Digests of the user's code behind a job, so that a job never mixes the results of two versions of it."""

import hashlib
from collections.abc import Iterable

from sunwise.agents.base import Agent
from sunwise.agents.copies import parts_of
from sunwise.agents.external.program import ProgramBot
from sunwise.configs.code.fingerprints import code_digests
from sunwise.envs import Game


def code_of(games: Iterable[Game], agents: Iterable[Agent], others: Iterable[object] = ()) -> dict[str, str]:
    """A digest for each of the user's modules and programs that these lead to."""
    parts = [part for agent in agents for part in parts_of(agent)]
    roots = [*(each for part in parts for each in part.code()), *others]
    for kind in dict.fromkeys(type(game) for game in games):
        roots += [kind, *vars(kind.verbs).values()]
    files = [file for part in parts if isinstance(part, ProgramBot) for file in part.files()]
    return code_digests(root for root in roots if root is not None and not isinstance(root, str)) | {
        str(file): hashlib.sha256(file.read_bytes()).hexdigest()[:16] for file in files
    }
