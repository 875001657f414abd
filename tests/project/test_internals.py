"""The parts of Numba, llvmlite and TensorBoard that we use and they do not promise to keep.

Before raising an upper bound in pyproject.toml, run this. It imports nothing of ours until the names are
known to be there, so that a failure names what moved.
"""

import inspect
import pkgutil
import tomllib
from importlib.metadata import version
from pathlib import Path

import numpy as np
import pytest

from places import ROOT

# By our file: each name, with the keywords that we pass to it.
USED = {
    "envs/compile/cache.py": [
        "numba.core.caching:NullCache",
        "numba.core.caching:CompileResultCacheImpl._locator_classes",
        *(f"numba.core.caching:FunctionCache.{name}" for name in ("_impl_class", "cache_path", "flush")),
        *(
            f"numba.core.caching:CompileResultCacheImpl.{name}"
            for name in ("get_filename_base", "reduce", "rebuild")
        ),
        *(f"numba.core.caching:FunctionCache.{verb}_overload" for verb in ("load", "save")),
        *(f"numba:config.{name}" for name in ("BOUNDSCHECK", "CACHE_DIR")),
    ],
    "envs/compile/callees.py": [
        *(
            f"numba.core.codegen:JITCodeLibrary.{name}"
            for name in ("_optimize_final_module", "_finalize_final_module", "_ensure_finalized", "codegen")
        ),
        "numba.core.compiler:Compiler library",
        "numba.core.compiler:compile_result",
        "numba.core.registry:CPUDispatcher._numba_type_",
    ],
    "envs/compile/jit.py": [
        "numba.core.event:Listener",
        "numba.core.event:register",
        "numba.core.cpu:CPUTargetOptions._nrt",
        "numba.core.cpu:CPUTargetOptions.no_cfunc_wrapper",
    ],
    "envs/compile/memory.py": [
        "numba.np.arrayobj:populate_array data shape strides itemsize meminfo",
        "numba.core.cgutils:alloca_once size",
        *(f"numba.core.cgutils:{name}" for name in ("memset", "raw_memcpy", "voidptr_t")),
        *(
            f"numba.core.base:BaseContext.{name}"
            for name in ("make_array", "get_abi_sizeof", "get_data_type")
        ),
    ],
    "agents/networks/vectors.py": ["numba.core.codegen:get_host_cpu_features", "numba:config.CPU_FEATURES"],
    "envs/compile/blocks.py": [
        "numba.core.typing.templates:AbstractTemplate",
        "numba.core.typing.templates:infer_global",
        "numba.core.cgutils:do_boundscheck",
        "numba.np.numpy_support:as_dtype",
        "numba.core.cgutils:get_or_insert_function",
        "llvmlite.ir:VectorType.as_pointer",
        "llvmlite.ir:IRBuilder.shuffle_vector",
        "llvmlite.ir:IRBuilder.load align",
    ],
    "evaluation/jobs/packing.py": ["numba.core.dispatcher:Dispatcher"],
    "training/runs/events.py": [
        "tensorboard.compat.proto.event_pb2:Event",
        "tensorboard.compat.proto.summary_pb2:Summary.Value",
        "tensorboard.summary.writer.record_writer:RecordWriter.write",
    ],
}


def fault(use):
    name, *keywords = use.split()
    library = name.split(":")[0].split(".")[0]
    try:
        found = pkgutil.resolve_name(name)
    except (ImportError, AttributeError):
        return f"{library} {version(library)} has no {name}"
    lost = [key for key in keywords if key not in inspect.signature(found).parameters]
    return f"in {library} {version(library)}, {name} does not take {', '.join(lost)}" if lost else None


@pytest.mark.parametrize("file", USED)
def test_the_internals_that_a_file_uses_are_where_they_were(file):
    faults = [found for use in USED[file] if (found := fault(use))]
    assert not faults, f"mend {file}: " + "; ".join(faults)


def test_a_moved_name_or_keyword_would_be_named():
    assert fault("numba.core.caching:Gone").endswith("has no numba.core.caching:Gone")
    assert fault("numba.core.cgutils:alloca_once gone").endswith("does not take gone")


def test_each_library_whose_internals_are_used_has_an_upper_bound():
    declared = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["project"]["dependencies"]
    capped = {needed.split(">=")[0] for needed in declared if "<" in needed}
    assert {use.split(":")[0].split(".")[0] for uses in USED.values() for use in uses} <= capped


def test_numba_still_keeps_kernels_in_our_cache():
    """It would ignore a renamed `Dispatcher._cache` in silence, and every start would compile."""
    from sunwise.envs.compile.streams import below

    assert below(np.int64(-1), 10) == 9
    assert below.stats.cache_path, f"numba {version('numba')} no longer uses Dispatcher._cache"
    assert list(Path(below.stats.cache_path).glob("*below*.nbi")), "mend envs/compile/cache.py"
