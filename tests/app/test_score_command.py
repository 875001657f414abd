"""`sunwise score`, as a user types it."""

import json
import shlex

import pytest
from typer.testing import CliRunner

from sunwise.app.commands.score import app
from sunwise.configs.errors import InputError


def output(command):
    result = CliRunner().invoke(app, shlex.split(command), catch_exceptions=False, env={"COLUMNS": "200"})
    assert result.exit_code == 0, result.output
    return result.stdout


@pytest.mark.parametrize(
    ("command", "lines"),
    [
        ("dovolno", {}),
        ("dovolno Hive 'Birch Sap'", {"Harvest": 5}),
        ("dovolno --captures 'УЛЕЙ,березовый  сок, '", {"Harvest": 5}),
        ("dovolno hive,maslenitsa --captures 'Берёзовый сок'", {"Harvest": 5, "Revels": 5}),
        ("dovolno Hive 'Birch Sap' --hand 'первый снег'", {}),
        ("dovolno Hive 'Birch Sap' --hand 'First Snow' --rule first_snow=never", {"Harvest": 5}),
        ("dovolno Hive Bee 'Buckwheat 1' 'гречиха 2' --month 8", {"Month": 4}),
        ("dovolno Hive Bee 'Buckwheat 1' 'Buckwheat 2' --rule first_month=8", {"Month": 4}),
        ("dovolno Hive Bee 'Buckwheat 1' 'Buckwheat 2' --rule first_month=8 --month 9", {}),
        ("dovolno 'Titmouse, Cranberry Letter, Cranberry 1, Cranberry 2' --rule first_month=1", {"Month": 4}),
        ("dovolno 'Titmouse, Cranberry Letter, Cranberry 1, Cranberry 2'", {}),
        ("dovolno --hand 'Hive, Bee, Buckwheat 1, Buckwheat 2, Fox'", {"Reaping": 6}),
        ("dovolno Hive Thaw Solstice 'First Snow' --rule doubling=true", {"Summer": 8, "Doubling": 8}),
        ("prigorok кабан лис заяц 'первый снег'", {"Card values": 20, "Autumn": 50, "Beasts": 50}),
    ],
)
def test_fishing_games(command, lines):
    assert json.loads(output(f"{command} --json")) == {"total": sum(lines.values()), "lines": lines}


@pytest.mark.parametrize(
    ("arguments", "total"),
    [
        ("--season summer --hand 'W NY@winter C3 M7@spring P11 HB'", -48),
        ("--season summer --hand W --hand C3", -30),
        ("--season Winter --set 'c2 m2 p2 s2' --run 'C3, C4, C5, C6' --hand C1", 55),
        ("--season winter --set 'HB C2 M2 P2' --set 'C3 M3 P3 S3' --hand HB@summer", 56),
        ("--season spring --run 'P1 P2 P3 P4 W P6 P7 P8 P9 P10 P11 P12' --rule seasons_in_year=4", 131),
    ],
)
def test_seasons(arguments, total):
    result = json.loads(output(f"seasons {arguments} --json"))
    assert result["total"] == sum(result["lines"].values()) == total


def test_each_line_and_the_total_are_printed():
    assert output("prigorok Boar Fox Hare").split() == ["Card", "values", "15", "Beasts", "50", "Total", "65"]
    rows = dict(
        row.rsplit(maxsplit=1) for row in output("seasons --season winter --run 'C11 C12 NY C1'").splitlines()
    )
    scoring = {name: int(points) for name, points in rows.items() if points != "0"}
    assert scoring == {"Area months": 15, "Area holidays": 10, "Own season": 6, "Total": 31}


@pytest.mark.parametrize(
    ("command", "cause"),
    [
        ("dovolno Hivv", "did you mean 'Hive'"),
        ("dovolno Hive улей", "Hive is named twice"),
        ("dovolno Hive --hand Hive", "Hive is named twice"),
        ("dovolno --month 13", "month .* 1 to 12"),
        ("dovolno --hand Hive,Bee,Fox,Hare,Boar,Thaw,Solstice,Titmouse --rule players=3", "at most 7"),
        ("dovolno --rule doubling", "KEY=VALUE"),
        ("prigorok --rule doubling=true", "doubling"),
        ("seasons --season fall", "unknown season"),
        ("seasons --season winter --hand C13", "C13"),
        ("seasons --season winter --hand 'C1 C1'", "only one"),
        ("seasons --season winter --run 'C1 C2 C3'", "four cards"),
        ("seasons --season winter --run 'C1 C2 M3 C4'", "one suit"),
        ("seasons --season winter --run 'C4 C3 C2 C1'", "low to high"),
        ("seasons --season winter --run 'C1 C2 NY C3'", "between 12 and 1"),
        ("seasons --season winter --run 'C1 C2 C3 HB'", "only in a set"),
        ("seasons --season winter --set 'C1 M1 P1 S2'", "one month"),
        ("seasons --season winter --set 'C1 M1 P1 NY'", "only in a run"),
        ("seasons --season winter --set 'W W W@spring HB'", "natural"),
        ("seasons --season winter --set 'C1 M1 HB HB@spring'", "three month cards"),
        ("seasons --season winter --set 'C1 M1 P1 HB' --set 'C2 M2 P2 HB@spring'", "one set"),
    ],
)
def test_a_mistake_is_named(command, cause):
    with pytest.raises(InputError, match=cause):
        output(command)


@pytest.mark.parametrize("game", ["seasons", "dovolno", "prigorok"])
def test_the_examples_in_help_run(game):
    examples = [line.partition("sunwise score ")[2] for line in output(f"{game} --help").splitlines()]
    assert [output(example).split()[-2] for example in examples if example] == ["Total", "Total"]
