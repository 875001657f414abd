"""Times our solver beside OpenSpiel's CFR and CFR+, on one tiny «Довольно!» and to one exploitability.

python benchmarks/spiel_cfr.py

OpenSpiel gets the game as an extensive-form file, so that it runs in C++ alone and never waits for Python.
Its time leaves out writing that file and measuring exploitability. Ours includes the like of both.
"""

import argparse
import time
from collections.abc import Iterator
from itertools import count

import pyspiel

from sunwise.envs.openspiel import load_game
from sunwise.evaluation.exact import exploitability, solve


def native(game: pyspiel.Game) -> pyspiel.Game:
    """The same two-player game in OpenSpiel's own C++. Its `export_gambit` is far too slow for this size."""
    ends, chances = count(1), count(1)
    known: list[dict[str, int]] = [{}, {}]

    def nodes(state: pyspiel.State) -> Iterator[str]:
        if state.is_terminal():
            yield f't "" {next(ends)} "" {{ {" ".join(map(str, state.returns()))} }}'
        elif state.is_chance_node():
            outcomes = " ".join(f'"{outcome}" {chance!r}' for outcome, chance in state.chance_outcomes())
            yield f'c "" {next(chances)} "" {{ {outcomes} }} 0'
        else:
            own = known[state.current_player()]
            number = own.setdefault(state.information_state_string(), len(own) + 1)
            actions = " ".join(f'"{action}"' for action in state.legal_actions())
            yield f'p "" {state.current_player() + 1} {number} "{number}" {{ {actions} }} 0'
        for action in state.legal_actions():
            yield from nodes(state.child(action))

    return pyspiel.load_efg_game("\n".join(['EFG 2 R "" { "0" "1" }', *nodes(game.new_initial_state()), ""]))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--hand-size", type=int, default=2)
    parser.add_argument("--table-size", type=int, default=0)
    parser.add_argument("--tolerance", type=float, default=0.01)
    args = parser.parse_args()
    rules = {"months": [4, 8], "hand_size": args.hand_size, "table_size": args.table_size, "rounds": 1}

    solve("dovolno", workers=1, **rules)  # loads the compiled code
    started = time.process_time()
    ours = solve("dovolno", tolerance=args.tolerance, workers=1, **rules)
    our_seconds = time.process_time() - started
    game = native(load_game("dovolno", dealer=0, **rules))
    uniform = pyspiel.exploitability(game, pyspiel.UniformRandomPolicy(game))
    print(f"random is exploitable by {exploitability('random', 'dovolno', **rules).gain:.6f} here")
    print(f"and by {uniform:.6f} in OpenSpiel.\n")
    print("| Solver | Value | Exploitability | CPU-seconds | Times ours |\n|---|--:|--:|--:|--:|")
    print(f"| Sunwise | {ours.value:+.4f} | {ours.exploitability:.4f} | {our_seconds:.4f} | 1 |")
    for kind in pyspiel.CFRPlusSolver, pyspiel.CFRSolver:
        solver, seconds, iterations, found = kind(game), 0.0, 0, uniform
        while found > args.tolerance:
            started = time.process_time()
            for _ in range(step := max(iterations // 10, 4)):
                solver.evaluate_and_update_policy()
            seconds, iterations = seconds + time.process_time() - started, iterations + step
            found = pyspiel.exploitability(game, solver.average_policy())
        value = pyspiel.expected_returns(game.new_initial_state(), solver.average_policy(), -1, True)[0]
        cells = f"{value:+.4f} | {found:.4f} | {seconds:.1f} | {seconds / our_seconds:,.0f}"
        print(f"| {kind.__name__}, {iterations} iterations | {cells} |", flush=True)


if __name__ == "__main__":
    main()
