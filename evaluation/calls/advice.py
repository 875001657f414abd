"""Advice on one call, with its reasons in plain words."""

from typing import Any, NamedTuple

from sunwise.agents.hard import verdicts
from sunwise.agents.insight import LOSES, WINS
from sunwise.configs.io.schema import fold
from sunwise.envs import View
from sunwise.envs.compile.streams import seed_key
from sunwise.envs.core.rewards import check_reward
from sunwise.envs.fishing.calls import FAR, call_features
from sunwise.envs.fishing.state import CONTINUE, STOP
from sunwise.envs.fishing.view import FishingView
from sunwise.evaluation.calls.values import CallValue, make_model, value_call
from sunwise.evaluation.moves.trials import deciding_question
from sunwise.evaluation.reports.formatting import interval, plain
from sunwise.evaluation.reports.outcomes import outcome_lines
from sunwise.evaluation.statistics import Estimate

SAMPLES = 4000


class Advice(NamedTuple):
    """The better answer to a call, with the reasons and figures behind it."""

    choice: str  # "stop" or "continue"
    clear: bool  # whether the deciding difference is beyond noise, and beyond what the position leaves open
    verdict: str
    reasons: list[str]
    value: CallValue

    def summary(self) -> dict[str, Any]:
        """The advice as plain data, ready for JSON."""
        figures = self.value._asdict()
        basis = figures.pop("basis")
        return plain({**basis._asdict(), **self._asdict(), "value": figures})

    def __str__(self) -> str:
        reasons = [f"- {reason}" for reason in self.reasons]
        picture = outcome_lines(self.value.outcomes, self.value.stop_margin)
        return "\n".join([self.verdict, *reasons, "", *picture, "", f"In these figures {self.value.basis}"])


def _counted(count: int, noun: str) -> str:
    return f"{count} {noun}{'' if count == 1 else 's'}"


def _prospects(features: dict[str, int]) -> str:
    if not features["turns"]:
        return "You have no card left to play, so you cannot call again."
    if features["ready"]:
        outlook = (
            f"{_counted(features['ready'], 'card')} in your hand can add points from the table as it lies"
        )
    elif features["useful"]:
        outlook = (
            f"{_counted(features['useful'], 'card')} in your hand would add points, but cannot capture yet"
        )
    elif features["helpers"]:
        outlook = f"only {_counted(features['helpers'], 'card')} outside your hand would add points"
    else:
        more = " or more" if features["need"] == FAR else ""
        outlook = f"you need {features['need']}{more} more cards to add any points"
    return f"You have {_counted(features['turns'], 'turn')} left, and {outlook}."


def _danger(features: dict[str, int]) -> str:
    if features["rival_outs"]:
        return (
            f"{_counted(features['rival_outs'], 'unseen card')} would let a rival score from the table at "
            f"once, with combinations worth up to {features['rival_threat']}."
        )
    if features["rival_need"] == FAR:
        return f"No rival with a turn left is within {FAR - 1} cards of a new combination."
    away = _counted(features["rival_need"], "card")
    return f"No single card lets a rival score from the table; the nearest is {away} from scoring."


def _payment(view: FishingView) -> str:
    """The lines that add up to what stopping pays."""
    game: Any = view.game
    lines = game.payment(view.record, view.seat, dealt=view.phase == "reaping")
    return ", ".join(f"{name} {worth}" for name, worth in lines.items())


def _stakes(view: FishingView) -> list[str]:
    """What house rules make of continuing here."""
    options: Any = view.game.options
    calls, found = view.continued[view.seat], []
    if options.penalty > 1 and not calls:
        found.append(f"a rival who wins this round scores {options.penalty} times as much")
    if options.continue_bonus:
        found.append(f"you add {_counted(options.continue_bonus, 'point')} to a later win")
    if calls + 1 == options.max_continues:
        found.append("your next combination ends the round with no call")
    return [f"If you continue, {', and '.join(found)}."] if found else []


def _reasons(view: FishingView, value: CallValue) -> list[str]:
    features = {name: int(column[0]) for name, column in call_features(view.batch).items()}
    return [
        f"Stopping pays {_counted(value.points, 'point')} ({_payment(view)}), a margin of "
        f"{value.stop_margin:+g}. Continuing gives {interval(value.continue_margin, '+.2f')} on average.",
        f"If you continue, you win the round {value.caller_wins:.0%} of the time, a rival wins it "
        f"{value.rival_wins:.0%}, and it is drawn {value.drawn:.0%}.",
        *([] if features["reaping"] else [_prospects(features), _danger(features), *_stakes(view)]),
        f"Your chance of winning the match is {value.match_if_stop:.1%} if you stop, and "
        f"{interval(value.match_if_continue, '.1%')} if you continue.",
    ]


def _verdict(answer: str, gain: Estimate, in_points: bool, match_tied: bool) -> str:
    if not gain.excludes_zero:
        return f"{answer}, though it is too close to be sure."
    size = f"{abs(gain.value):.1f} points" if in_points else f"{100 * abs(gain.value):.1f} in 100 matches"
    tie = "the chance of winning the match is the same either way, and " if match_tied else ""
    return f"{answer}: {tie}it is better by {size} on average."


def advise(
    view: View,
    policy: Any = None,
    rivals: Any = None,
    samples: int = SAMPLES,
    seed: int = 0,
    reward: str = "margin",
) -> Advice:
    """Says whether to stop or continue at a call, and why.

    `reward` is what to play for: points (`margin`) or the match (`win`). Where the chances of winning the
    match are exactly equal, points decide. The other arguments are those of `value_calls`.
    """
    reward = check_reward(fold(str(reward)))
    value = value_call(view, policy, rivals, samples, seed)
    assert isinstance(view, FishingView)
    # Rounded, since the mean of many equal chances may be off in its last bit.
    match_gain = Estimate(*(round(end - value.match_if_stop, 12) for end in value.match_if_continue))
    deciding = reward if match_gain.value else "margin"
    gain, other_gain = (value.gain, match_gain) if deciding == "margin" else (match_gain, value.gain)
    continues, question = gain.value > 0, None
    sure = int(verdicts(view.batch)[0]) if view.hand else 0  # about stopping
    settles = sure == LOSES or (sure == WINS and reward == "win")
    if settles:
        continues = sure == LOSES
    elif gain.excludes_zero:
        moves = [(CONTINUE,), (STOP,)] if continues else [(STOP,), (CONTINUE,)]
        model = make_model(view.game, policy, rivals)
        question = deciding_question(view, moves, model, samples, seed_key(seed, "values"), deciding)

    words = ("Declare Reaping", "Decline Reaping") if view.phase == "reaping" else ("Stop", "Continue")
    answer, other = words[continues], words[not continues]
    verdict = _verdict(answer, gain, in_points=deciding == "margin", match_tied=deciding != reward)
    if settles:
        why = "stopping would end the match, and lose it" if continues else "that wins the match at once"
        verdict = f"{answer}: {why}."
    elif question:
        verdict = f"{answer}, on average. {question}"
    reasons = _reasons(view, value)
    if sure != LOSES and other_gain.excludes_zero and (other_gain.value > 0) != continues:
        goal = "to win the match" if reward == "margin" else "for points"
        reasons.append(f"So if you play {goal}, {other[0].lower()}{other[1:]} instead.")
    clear = settles or (gain.excludes_zero and not question)
    return Advice("continue" if continues else "stop", clear, verdict, reasons, value)
