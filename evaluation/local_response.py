"""A lower bound on exploitability by search: a local best response that knows the agent's policy."""

from typing import Any

from sunwise.agents import Agent, load_agent
from sunwise.agents.calls.policies import stand_in
from sunwise.agents.hard import HardAgent
from sunwise.agents.search.expert import ExpertAgent, usual_budget
from sunwise.agents.trained import TrainedAgent
from sunwise.configs.io.schema import whole_number
from sunwise.envs import Game
from sunwise.evaluation.jobs.news import Progress
from sunwise.evaluation.moves.models import default_policy
from sunwise.evaluation.tournaments.running import against_table
from sunwise.evaluation.tournaments.sizing import MAX_MATCHES

ROUNDS = 2400  # played by default; a tenth as many where they are long


def responder_to(agent: Any, target: Agent, game: Game, budget: int, seed: int) -> ExpertAgent:
    """The searching seat against `target`, which was loaded from `agent`."""
    # A search lends its policy.
    known = stand_in(target) if target.threadsafe else load_agent(agent, game, seed)
    reward = "win" if isinstance(known, HardAgent) else "margin"
    own = known if isinstance(known, TrainedAgent) and not known.temperature else default_policy(game)
    return ExpertAgent([own, known], reward, budget, seed, sure=known is target or not target.threadsafe)


def local_best_response(
    agent: Any,
    game: Game,
    matches: int | None = None,
    budget: int | None = None,
    seed: int = 0,
    workers: int | None = None,
    progress: Progress | None = None,
) -> dict[str, Any]:
    """Plays one searching seat against a table of `agent`. Gives its row of `Results.table`, with `gain`.

    The search reads hands by the agent's own policy, and has that policy play the rivals in its rollouts.
    Against an agent that plays to win, so does it, and the gain is its win rate over an even share.
    Otherwise the gain is its margin a round. Luck is taken out of either, where the game allows.
    """
    seed, budget = (
        whole_number("seed", seed, 0),
        whole_number("budget", usual_budget(game) if budget is None else budget, 1, 10**7),
    )
    usual = ROUNDS // 10 // 4 if game.target_total else ROUNDS // game.max_rounds
    matches = whole_number("matches", usual if matches is None else matches, 1, MAX_MATCHES)
    target = load_agent(agent, game, seed)
    responder = responder_to(agent, target, game, budget, seed)
    reward = responder.reward
    adjusted = game.insight is not None
    row = against_table(game, responder, target, matches, seed, adjusted, workers, progress)
    name, stem, even = (
        ("win_rate", "win_rate", 1 / game.players) if reward == "win" else ("margin_per_round", "margin", 0)
    )
    gains = (row["adjusted_" * adjusted + key] - even for key in (name, f"{stem}_low", f"{stem}_high"))
    return {
        "reward": reward,
        "budget": budget,
        **dict(zip(("gain", "gain_low", "gain_high"), gains, strict=True)),
        **row,
    }
