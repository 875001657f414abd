"""Runs a tournament: chunks of deals on a runner's workers, tallied in a fixed order."""

import logging
from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from sunwise.agents.copies import is_off_its_deck, weights_id
from sunwise.agents.networks.shipped import weights_as_in
from sunwise.agents.trained import deck_remark
from sunwise.agents.user_bot import BotError
from sunwise.configs.errors import InputError
from sunwise.configs.io.schema import whole_number
from sunwise.configs.machine import user_path
from sunwise.envs import Game, make_game
from sunwise.evaluation.jobs.identity import describe_table
from sunwise.evaluation.jobs.interrupts import STOPS
from sunwise.evaluation.jobs.news import Progress
from sunwise.evaluation.jobs.plans import plan_text
from sunwise.evaluation.jobs.runner import Runner
from sunwise.evaluation.jobs.transcripts import Exchanged, counts_in_words
from sunwise.evaluation.reports.formatting import margin
from sunwise.evaluation.tournaments.entrants import Entrants
from sunwise.evaluation.tournaments.luck import luck_in
from sunwise.evaluation.tournaments.matches import Played
from sunwise.evaluation.tournaments.measures import standing
from sunwise.evaluation.tournaments.monitor import Reached, UnderWay, check_move_limit
from sunwise.evaluation.tournaments.output import Output
from sunwise.evaluation.tournaments.results import Results, match_rows
from sunwise.evaluation.tournaments.schedule import Schedule
from sunwise.evaluation.tournaments.sizing import (
    PILOT_DEALS,
    check_size,
    deals_asked,
    deals_for,
    widest_margin,
)
from sunwise.evaluation.tournaments.tally import Tally

MAX_AGENTS = 32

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
    game = _game_of(game, options)
    _check_arguments(agents, move_limit, out, resume, keep_matches)
    seed = whole_number("seed", seed, 0)
    deals = deals_asked(game, len(agents), matches, precision)
    folder, records = (None if path is None else user_path(path) for path in (out, records))
    begun = plan_text(folder) if resume else ""
    with weights_as_in(begun):
        luck, entrants = luck_in(game, adjust_luck), Entrants.load(game, agents, seed)
    if workers is not None:
        entrants.use_one_thread_each()

    copied = workers is not None or ray is not None or not entrants.has_bot_object
    # Release 0.2.0, whose plans note no code, let matches repeat. What it began goes on in that way.
    distinct = records is not None and (not begun or '"code"' in begun)
    schedule = Schedule.of(game, entrants, seed, chunk, distinct)
    schedule = replace(schedule, copied=copied, move_limit=move_limit, luck=luck)
    plan = _plan(schedule, deals, precision, records) if folder else {}
    output, report = Output(folder, records), progress or _unheard
    with Runner(workers if copied else 1, ray, entrants.concurrency) as runner, output.opened(plan, resume):
        if deals is None:
            assert precision
            deals = output.deals or _deals_by_pilot(schedule, runner, precision, report)
        results = _play_all(schedule, runner, output, deals, report, keep_matches)
    if precision and (reached := widest_margin(results.tally, results.mirror).half_width) > precision:
        log.warning("the pilot understated the spread: the half-width is %.3g, not %g", reached, precision)
    return results


def _unheard(*_: object) -> None:
    pass


def _game_of(game: str | Game, options: Mapping[str, Any]) -> Game:
    if not isinstance(game, Game):
        return make_game(game, **options)
    if options:
        raise InputError(f"a Game already has its options, so {', '.join(options)} cannot be set")
    return game


def _check_arguments(
    agents: Sequence[Any], move_limit: float | None, out: object, resume: bool, keep_matches: bool
) -> None:
    if isinstance(agents, str) or not 2 <= len(agents) <= MAX_AGENTS:
        raise InputError(f"a tournament takes a list of 2 to {MAX_AGENTS} agents")
    check_move_limit(move_limit)
    if resume and out is None:
        raise InputError("only a tournament with a folder can resume; name it with --out")
    if resume and keep_matches:
        raise InputError("a resumed tournament cannot keep its matches in memory; read its matches.csv")


def _plan(
    schedule: Schedule, deals: int | None, precision: float | None, records: Path | None
) -> dict[str, Any]:
    plan = {
        "job": "tournament",
        **describe_table(schedule.game, schedule.players),
        "lanes": schedule.lanes,
        "seed": schedule.seed,
        "matches": deals and deals * schedule.game.players,
        "precision": precision,
        "records": records and records.name,
    }
    return plan | ({"luck": schedule.luck.forecast.digest} if schedule.luck else {})


def _deals_by_pilot(schedule: Schedule, runner: Runner, precision: float, report: Progress) -> int:
    """The pilot has deals of its own and is thrown away, so that sizing the run cannot bias it."""
    pilot = _tallied(schedule, runner, "pilot", PILOT_DEALS, report)
    deals = deals_for(precision, pilot, schedule.game, schedule.mirror)
    check_size(schedule.game, len(schedule.players), deals)
    return deals


def _empty_results(schedule: Schedule, deals: int, keep_matches: bool) -> Results:
    game, players = schedule.game, schedule.players
    return Results(
        game=game,
        agents=schedule.names,
        seed=schedule.seed,
        matches_per_lineup=deals * game.players,
        lineups=len(schedule.tables),
        tally=schedule.tally(deals),
        rows=[] if keep_matches else None,
        mirror=schedule.mirror,
        weights=[weights_id(player) for player in players],
        remarks=[deck_remark(player.name) for player in players if is_off_its_deck(player, game)],
        luck=schedule.luck.forecast.digest if schedule.luck else None,
    )


def _play_all(
    schedule: Schedule, runner: Runner, output: Output, deals: int, report: Progress, keep_matches: bool
) -> Results:
    """Plays what the output lacks, and writes the report. An error takes the results so far with it."""
    results = _empty_results(schedule, deals, keep_matches)
    output.start(deals, schedule.count(deals), results.tally)
    begun_at = output.chunks
    try:
        _play(schedule, runner, "matches", output, report, results.rows)
    except (BotError, *STOPS) as error:
        if results.tally.all_matches.any():
            so_far = replace(results, tally=results.tally.without_empty_groups())
            vars(error)["results"] = so_far
            error.add_note(_standings_so_far(so_far))
        raise
    output.save()
    if output.transcripts.counts["requests"]:
        results.remarks.append(counts_in_words(output.transcripts.counts))
    if output.folder and (output.chunks > begun_at or not (output.folder / "report.html").exists()):
        from sunwise.evaluation.tournaments.report import write_report  # plotting is slow to import

        write_report(output.folder, results)
    return results


def _play(
    schedule: Schedule,
    runner: Runner,
    stage: str,
    output: Output,
    report: Progress,
    rows: list[Any] | None = None,
) -> None:
    """Plays every chunk that a started output lacks. Progress counts the rounds under way too."""
    assert output.tally
    done, total = (
        int(output.tally.all_matches.sum()),
        output.deals * schedule.game.players * len(schedule.tables),
    )

    def on_progress(news: Reached) -> None:
        output.keep(news.chunk, news.moves)
        report(stage, min(done + under_way.matches, total - 1), total)

    def hear(news: Any) -> None:
        output.transcripts.add([news]) if isinstance(news, Exchanged) else under_way.hear(news)

    under_way = UnderWay(on_progress)
    writing = replace(schedule, files=tuple(output.files), merging=rows is None)
    kept = output.moves if output.folder else None
    report(stage, done, total)
    try:
        for finished in writing.play(
            runner, stage, output.deals, hear, output.chunks, kept, output.transcripts
        ):
            output.add(finished)
            under_way.forget(finished.chunks[0])
            if rows is not None and isinstance(finished.result, Played):
                rows.append(match_rows(finished.result, schedule.names))
            done += finished.matches
            report(stage, done + under_way.matches, total)
    except STOPS as stop:
        for note in under_way.thinkers():
            stop.add_note(note)
        raise


def _tallied(schedule: Schedule, runner: Runner, stage: str, deals: int, report: Progress) -> Tally:
    """A stage that keeps nothing but its tally."""
    output, tally = Output(None, None), schedule.tally(deals)
    output.start(deals, schedule.count(deals), tally)
    _play(schedule, runner, stage, output, report)
    return tally


def _standings_so_far(results: Results) -> str:
    done, total = int(results.tally.all_matches.sum()), results.matches_per_lineup * results.lineups
    rows = [row for row in results.table.to_dict("records") if row["matches"]]
    lines = (f"  {row['agent']}: {margin(row)} a round over {row['matches']:,} matches" for row in rows)
    return "\n".join([f"{done:,} of {total:,} matches were finished before that:", *lines])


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
    entrants = Entrants.load(game, [agent, rival], seed)
    schedule = Schedule.of(game, entrants, seed)
    schedule = replace(schedule, tables=schedule.tables[:1], luck=luck_in(game, adjust_luck))
    # Training asks often and for few matches, which would not repay starting processes for a user's bot.
    if not workers and not all(player.threadsafe for player in entrants.players):
        workers = 1
    with Runner(workers, concurrency=entrants.concurrency) as runner:
        tally = _tallied(schedule, runner, "matches", -(-matches // game.players), progress or _unheard)
    return standing(tally, 0, schedule.mirror)
