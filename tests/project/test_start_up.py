"""Start-up and the cache of compiled code."""

import os
import subprocess
import sys

import pytest

pytestmark = pytest.mark.slow


def python(code, folder, **environment):
    done = subprocess.run(
        [sys.executable, "-B", "-c", code],
        cwd=folder,
        env=os.environ | environment,
        capture_output=True,
        text=True,
    )
    assert done.returncode == 0, done.stderr
    return done.stdout.strip()


def test_playing_imports_nothing_heavy_even_beside_a_users_own_envs(tmp_path):
    (tmp_path / "envs").mkdir()
    (tmp_path / "envs" / "__init__.py").write_text("raise SystemExit('ours was shadowed')")
    code = """
import sys
import sunwise.app.cli
from sunwise.agents import load_agent
from sunwise.training import make_gym_env
env = make_gym_env("dovolno")
env.reset(seed=0)
env.step(load_agent("ppo", env).act(env.view()))
print(sorted({"torch", "matplotlib", "pandas", "fastapi", "ray"} & set(sys.modules)))
"""
    assert python(code, tmp_path) == "[]"


def test_the_cache_follows_callees_and_the_bounds_flag_and_needs_no_writable_folder(tmp_path):
    (package := tmp_path / "sample").mkdir()
    header = "from sunwise.envs.compile.jit import kernel\n"
    (package / "outer.py").write_text(f"{header}from sample.inner import g\n@kernel\ndef f(a): return g(a)\n")
    call = """
import numpy
from sample.outer import f
try:
    print(f(numpy.arange(9)[:3]), "cached" if f.stats.cache_hits else "compiled")
except IndexError:
    print("out of bounds")
"""

    def run(index, checked="0", cache=tmp_path / "cache"):
        (package / "inner.py").write_text(f"{header}@kernel\ndef g(a): return a[{index}]\n")
        return python(call, tmp_path, SUNWISE_CACHE_DIR=str(cache), NUMBA_BOUNDSCHECK=checked)

    assert run(1) == "1 compiled"
    assert run(1) == "1 cached"
    assert run(5) == "5 compiled"
    assert run(5, checked="1") == "out of bounds"
    assert run(1, cache=package / "outer.py" / "impossible") == "1 compiled"


def test_a_users_kernels_follow_relative_imports_outlive_a_damaged_cache_and_need_no_file(tmp_path):
    (package := tmp_path / "sample").mkdir()
    header = "from sunwise.envs.compile.jit import kernel\n"
    (package / "outer.py").write_text(f"{header}from .inner import g\n@kernel\ndef f(): return g()\n")
    call = f"""
{header}from sample.outer import f
@kernel
def typed_in(): return 7
print(f(), typed_in(), "cached" if f.stats.cache_hits else "compiled")
"""

    def run(answer):
        (package / "inner.py").write_text(f"{header}@kernel\ndef g(): return {answer}\n")
        return python(call, tmp_path, SUNWISE_CACHE_DIR=str(tmp_path / "cache"))

    assert run(1) == "1 7 compiled"
    assert run(2) == "2 7 compiled"
    for suffix, length in ("nbi", 0), ("nbc", 100):
        for path in tmp_path.glob(f"cache/*/*.{suffix}"):
            path.write_bytes(path.read_bytes()[:length])
        assert run(2) == "2 7 compiled"
    assert run(2) == "2 7 cached"
