"""Exports are made once for each test process, since each takes seconds."""

import json
import shutil
import subprocess
from functools import cache

import pytest

from sunwise.app.export.exporting import export


@pytest.fixture(scope="session")
def exported(tmp_path_factory):
    if not shutil.which("node"):
        pytest.skip("needs `node` on the PATH")
    if not shutil.which("wasm-ld"):
        pytest.importorskip("ziglang")

    @cache
    def made(agent, game, players=2, format="js", **rules):
        return export(agent, tmp_path_factory.mktemp("export"), game, players, rules, format)

    return made


@pytest.fixture
def node():
    def run(folder, body, given=None):
        """Runs the body of a function with `game`, `given` and `refusal` in scope, and gives its result."""
        script = f"""
        const game = await (await import({json.dumps((folder / "index.js").as_uri())})).load();
        const given = JSON.parse((await import("node:fs")).readFileSync(0, "utf8"));
        const refusal = (call) => {{ try {{ call(); }} catch (error) {{ return error.code; }} }};
        console.log(JSON.stringify((() => {{ {body} }})()));"""
        command = ["node", "--input-type=module", "--eval", script]
        done = subprocess.run(command, input=json.dumps(given), capture_output=True, text=True)
        assert not done.returncode, done.stderr
        return json.loads(done.stdout)

    return run
