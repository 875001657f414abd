"""Runs a tournament: chunks of deals on a runner's workers, tallied in a fixed order."""

import logging
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from math import comb
from pathlib import Path
from typing import Any

import numpy as np

from sunwise.agents import Agent, load_agent
from sunwise.agents.copies import is_off_its_deck, use_one_thread, weights_id
from sunwise.agents.networks.shipped import weights_as_in
from sunwise.agents.trained import deck_remark
from sunwise.agents.user_bot import BotError
from sunwise.configs.errors import InputError
from sunwise.configs.io.schema import whole_number
from sunwise.configs.machine import user_path
from sunwise.envs import Game, make_game
from sunwise.envs.compile.streams import derive, seed_key
from sunwise.evaluation.jobs.identity import describe_table
from sunwise.evaluation.jobs.interrupts import STOPS
from sunwise.evaluation.jobs.news import Progress
from sunwise.evaluation.jobs.plans import plan_text
from sunwise.evaluation.jobs.runner import Runner
from sunwise.evaluation.reports.formatting import margin
from sunwise.evaluation.statistics import Estimate, groups_needed
from sunwise.evaluation.tournaments.luck import luck_in
from sunwise.evaluation.tournaments.matches import Played, lineups, without_repeats
from sunwise.evaluation.tournaments.measures import standing
from sunwise.evaluation.tournaments.monitor import Reached, UnderWay
from sunwise.evaluation.tournaments.output import Output
from sunwise.evaluation.tournaments.results import Results, match_rows
from sunwise.evaluation.tournaments.schedule import Schedule
from sunwise.evaluation.tournaments.tally import Tally

DEFAULT_MATCHES = 2000
MAX_AGENTS = 32
MAX_MATCHES = 10**10  # in all
MANY_LINEUPS = 50_000  # more than 32 agents make at four seats
MAX_IN_MANY = 10**7  # matches in all, for a tournament with more line-ups than that
LARGE = 100_000  # matches; a tournament of more, in several line-ups, says its size before it begins
MAX_MOVE_SECONDS = 10_000
PILOT_DEALS = 200

log = logging.getLogger(__name__)


def tournament(
    game: str | Game,
    agents: Sequence[Any],
    matches: int | None = None,
    seed: int = 0,
    *,
    precision: float | None = None,
    workers: int | None = None,
    ray: str | None = None,
    out: str | Path | None = None,
    resume: bool = False,
    records: str | Path | None = None,
    keep_matches: bool = False,
    move_limit: float | None = None,
    chunk: int | None = None,
    adjust_luck: bool | str | Path = False,
    progress: Progress | None = None,
    **options: Any,
) -> Results:
    """Plays agents against each other on duplicate deals: each deal once in each rotation of the seats.

    The same seed gives the same result, with any number of workers.

    Args:
        game: a game's name, or a `Game`.
        agents: 2 to 32 of anything that `load_agent` takes.
        matches: how many for each line-up, rounded up to whole rotations (default 2,000).
        seed: decides the deals and the agents' random choices.
        precision: instead of `matches`, the half-width that each agent's margin a round should have.
        workers: how many cores to use (default: all). Your bots play as copies, one for each chunk of deals.
            Without `workers` or `ray`, a bot that is given as an object plays as itself, on one core.
        ray: instead of `workers`, the address of a Ray cluster.
        out: a new folder for matches.csv, summary.json and report.html.
        resume: whether to continue the tournament in `out`, which must have had the same arguments.
        records: a new file for a record of each match, in the order of matches.csv. An agent that is named
            twice then gets fresh deals where it would only repeat a match.
        keep_matches: whether to hold a row for each match in memory, as `Results.matches`.
        move_limit: the seconds that a bot of yours has for a move. One that takes longer fails.
        chunk: at most how many matches are played together (default: 128 with a bot of yours). Small chunks
            end sooner, and so are saved sooner. Like the seed, this changes the agents' random choices.
        adjust_luck: whether to report results with the luck of the cards taken out too. `precision` then
            applies to those. A path names the value function to use, from `sunwise fit-luck`.
        **options: the game's rule options, such as `players=3`.

    Raises:
        BotError: if a bot fails. Its `results` are those of the matches that had finished.
        KeyboardInterrupt: with `results` likewise, if any matches had finished.
    """
    if isinstance(game, Game) and options:
        raise InputError(f"a Game already has its options, so {', '.join(options)} cannot be set")
    game = game if isinstance(game, Game) else make_game(game, **options)
    if isinstance(agents, str) or not 2 <= len(agents) <= MAX_AGENTS:
        raise InputError(f"a tournament takes a list of 2 to {MAX_AGENTS} agents")
    if precision is not None and matches is not None:
        raise InputError("give either a number of matches or a precision, not both")
    if precision is not None and not 0 < precision < np.inf:
        raise InputError(f"precision should be a number above 0, not {precision}")
    if move_limit is not None and not 0 < move_limit <= MAX_MOVE_SECONDS:
        raise InputError(
            f"a move's limit should be above 0 and at most {MAX_MOVE_SECONDS:,} s, not {move_limit}"
        )
    chunk = MAX_MATCHES if chunk is None else whole_number("chunk", chunk, 1)
    matches = whole_number("matches", DEFAULT_MATCHES if matches is None else matches, 1, MAX_MATCHES)
    seed, deals = whole_number("seed", seed, 0), -(-matches // game.players)
    _check_size(
        game, len(agents), PILOT_DEALS if precision else deals, "pilot" if precision else "tournament"
    )
    luck = luck_in(game, adjust_luck)
    with weights_as_in(plan_text(out) if resume else ""):
        players = _load(game, agents, seed)
    if workers is not None:
        for agent, player in zip(agents, players, strict=True):
            if isinstance(agent, str):
                use_one_thread(player)
    names = _distinct([player.name for player in players])

    if resume and out is None:
        raise InputError("only a tournament with a folder can resume; name it with --out")
    if resume and keep_matches:
        raise InputError("a resumed tournament cannot keep its matches in memory; read its matches.csv")
    folder, records = (None if path is None else user_path(path) for path in (out, records))
    report = progress or (lambda *_: None)
    # Whoever passes a bot as an object may well look into it afterwards.
    objects = [
        player for agent, player in zip(agents, players, strict=True) if not isinstance(agent, str | Path)
    ]
    copied = workers is not None or ray is not None or all(player.threadsafe for player in objects)
    tables, lanes = lineups(len(players), game.players), [min(player.lanes, chunk) for player in players]
    if records and len(set(kinds := _kinds(agents))) < len(agents):
        tables = without_repeats(tables, kinds)
    schedule = Schedule(game, players, names, tables, seed, lanes, copied, move_limit, luck)
    plan = {
        "job": "tournament",
        **(describe_table(game, players) if folder else {}),
        "lanes": lanes,
        "seed": seed,
        "matches": None if precision else deals * game.players,
        "precision": precision,
        "records": records and records.name,
        **({"luck": luck.forecast.digest} if luck else {}),
    }
    output, mirror = Output(folder, records), _are_one(agents) and not records
    with Runner(workers if copied else 1, ray) as runner, output.opened(plan, resume):
        # The pilot has deals of its own and is thrown away, so that sizing the run cannot bias it.
        if precision:
            if not (deals := output.deals):
                pilot = _tallied(schedule, runner, "pilot", PILOT_DEALS, report)
                deals = _deals_for(precision, pilot, game, mirror)
            _check_size(game, len(agents), deals)
        output.start(deals, schedule.count(deals), tally := schedule.tally(deals))
        results = Results(
            game,
            names,
            seed,
            deals * game.players,
            len(schedule.tables),
            tally,
            [] if keep_matches else None,
            mirror,
            [weights_id(player) for player in players],
            [deck_remark(each.name) for each in players if is_off_its_deck(each, game)],
            luck.forecast.digest if luck else None,
        )
        begun_at = output.chunks
        try:
            _play(schedule, runner, "matches", output, report, results.rows)
        except (BotError, *STOPS) as error:
            if tally.all_matches.any():
                vars(error)["results"] = so_far = replace(results, tally=tally.without_empty_groups())
                error.add_note(_standings_so_far(so_far))
            raise
        output.save()
        if folder and (output.chunks > begun_at or not (folder / "report.html").exists()):
            from sunwise.evaluation.tournaments.report import write_report  # plotting is slow to import

            write_report(folder, results)
    if precision and (reached := _widest(tally, mirror).half_width) > precision:
        log.warning("the pilot understated the spread: the half-width is %.3g, not %g", reached, precision)
    return results


def _play(
    schedule: Schedule,
    runner: Runner,
    stage: str,
    output: Output,
    report: Progress,
    rows: list[Any] | None = None,
) -> None:
    """Enters in a started output every chunk that it lacks. Progress counts the rounds under way too."""
    assert output.tally
    done, total = (
        int(output.tally.all_matches.sum()),
        output.deals * schedule.game.players * len(schedule.tables),
    )

    def on_progress(news: Reached) -> None:
        output.keep(news.chunk, news.moves)
        report(stage, min(done + under_way.matches, total - 1), total)

    under_way = UnderWay(on_progress)
    writing = replace(schedule, files=tuple(output.files), merging=rows is None)
    kept = output.moves if output.folder else None
    report(stage, done, total)
    try:
        for finished in writing.play(runner, stage, output.deals, under_way.hear, output.chunks, kept):
            output.add(finished)
            under_way.forget(finished.chunks[0])
            if rows is not None and isinstance(finished.result, Played):
                rows.append(match_rows(finished.result, schedule.names))
            report(stage, (done := done + finished.matches) + under_way.matches, total)
    except STOPS as stop:
        for note in under_way.thinkers():
            stop.add_note(note)
        raise


def _tallied(schedule: Schedule, runner: Runner, stage: str, deals: int, report: Progress) -> Tally:
    """A stage that keeps nothing but its tally."""
    (output := Output(None, None)).start(deals, schedule.count(deals), tally := schedule.tally(deals))
    _play(schedule, runner, stage, output, report)
    return tally


def _check_size(game: Game, agents: int, deals: int, stage: str = "tournament") -> None:
    """Line-ups multiply the matches that were asked for, by millions at a large table."""
    seats = game.players
    tables = comb(agents, seats) if agents >= seats else agents * (agents - 1)
    total, most = tables * deals * seats, MAX_IN_MANY if tables > MANY_LINEUPS else MAX_MATCHES
    size = f"{agents} agents at {seats} seats make {tables:,} line-ups, and so {total:,} matches"
    if total > most:
        raise InputError(
            f"{size}; the limit for such a {stage} is {most:,}. Name fewer agents, ask for fewer matches or "
            "use a smaller table. To rank many agents, play each against one baseline"
        )
    if tables > 1 and total > LARGE:
        log.warning("In this %s, %s.", stage, size)


def _standings_so_far(results: Results) -> str:
    done, total = int(results.tally.all_matches.sum()), results.matches_per_lineup * results.lineups
    rows = [row for row in results.table.to_dict("records") if row["matches"]]
    lines = (f"  {row['agent']}: {margin(row)} a round over {row['matches']:,} matches" for row in rows)
    return "\n".join([f"{done:,} of {total:,} matches were finished before that:", *lines])


def _load(game: Game, agents: Sequence[Any], seed: int) -> list[Agent]:
    key = seed_key(seed, "bots")
    return [load_agent(name, game, derive(key, index) % 2**32) for index, name in enumerate(agents)]


def _distinct(names: list[str]) -> list[str]:
    """Numbers the repeats of a name, so that tables can tell them apart."""
    seen: Counter[str] = Counter()
    labels = []
    for name in names:
        seen[name] += 1
        labels.append(name if seen[name] == 1 else f"{name} #{seen[name]}")
    return labels


def _kinds(agents: Sequence[Any]) -> list[int]:
    """For each agent, the index of the first that is the same object or has the same name."""
    keys = [agent if isinstance(agent, str | Path) else id(agent) for agent in agents]
    return [keys.index(key) for key in keys]


def _are_one(agents: Sequence[Any]) -> bool:
    return not any(_kinds(agents))


def _widest(tally: Tally, mirror: bool) -> Estimate:
    rows = (standing(tally, agent, mirror) for agent in range(tally.margin.shape[1]))
    stem = "adjusted_margin" if tally.is_adjusted else "margin"
    margins = (Estimate(*(row[f"{stem}_{end}"] for end in ("per_round", "low", "high"))) for row in rows)
    return max(margins, key=lambda estimate: estimate.half_width)


def _deals_for(precision: float, pilot: Tally, game: Game, mirror: bool) -> int:
    widest = _widest(pilot, mirror)
    if not widest.half_width <= precision * (MAX_MATCHES / game.players / PILOT_DEALS) ** 0.5:
        raise InputError(f"a precision of {precision} would take over {MAX_MATCHES:,} matches")
    return max(groups_needed(widest, pilot.groups, precision), PILOT_DEALS // 2)


def against_table(
    game: Game,
    agent: Any,
    rival: Any,
    matches: int,
    seed: int,
    adjust_luck: bool = False,
    workers: int | None = None,
    progress: Progress | None = None,
) -> dict[str, Any]:
    """The first row of `tournament(game, [agent, rival], ...).table`, without playing for the second."""
    players = _load(game, [agent, rival], seed)
    names, lanes = [player.name for player in players], [player.lanes for player in players]
    schedule = Schedule(
        game, players, names, lineups(2, game.players)[:1], seed, lanes, luck=luck_in(game, adjust_luck)
    )
    # Training asks often and for few matches, which would not repay starting processes for a user's bot.
    with Runner(workers if workers or all(player.threadsafe for player in players) else 1) as runner:
        tally = _tallied(
            schedule, runner, "matches", -(-matches // game.players), progress or (lambda *_: None)
        )
    return standing(tally, 0, _are_one([agent, rival]))
