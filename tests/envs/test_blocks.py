"""Blocks give what NumPy gives."""

import numpy as np
import pytest

from sunwise.envs.compile.bits import bit, lowest, size
from sunwise.envs.compile.blocks import SPAN, added, as_bits, block, load, span, store, union, where
from sunwise.envs.compile.jit import kernel
from sunwise.envs.compile.planes import add_plane

pytestmark = pytest.mark.rules
RANDOM = np.random.default_rng(0)


@kernel
def mixed(sets, reals, first, out):
    at = span(first)
    counts = size(sets[at] & ~bit(at))
    store(
        out,
        0,
        (counts / 3, where(counts > 10, reals[at], -1), max(2 - lowest(sets[at]), min(reals[at], 0.5))),
    )
    return union(sets[at]), as_bits((counts > 10) | (reals[at] < 0)), added(counts * 0.25)


@kernel
def quartered(numbers, out):
    store(out, 1, load(numbers, 2, 4) / block((4, 2.0, True, 8)))


def test_a_span_works_item_by_item_and_a_tuple_is_woven():
    sets, reals = RANDOM.integers(1, 2**21, 12), RANDOM.normal(size=12).astype(np.float32)
    out, at = np.full(3 * SPAN + 1, 9.0), np.arange(3, 3 + SPAN)
    found = mixed(sets, reals, 3, out)
    sets, reals = sets[at], reals[at]
    counts = np.bitwise_count(sets & ~(1 << at)).astype(int)
    columns = (
        counts / 3,
        np.where(counts > 10, reals, -1),
        np.maximum(2 - np.log2(sets & -sets), reals.clip(max=0.5)),
    )
    assert out.tolist() == [*np.column_stack(columns).ravel(), 9]
    places = np.flatnonzero((counts > 10) | (reals < 0))
    assert found == (np.bitwise_or.reduce(sets), (1 << places).sum(), counts.sum() / 4)


def test_a_store_converts_and_touches_only_its_own_items():
    out = np.full(6, 9, np.float32)
    quartered(np.arange(6), out)
    assert out.tolist() == [9, 0.5, 1.5, 4, 0.625, 9]


@kernel
def counted_in(out, bits):
    add_plane(out, 1, bits, 54)
    add_plane(out, 55, bits, 7)


def test_a_plane_of_any_length_adds_one_for_each_of_its_bits():
    out, bits = np.full(63, 9, np.float32), 0x5A3C96E1D2B4F0C7
    counted_in(out, bits)
    assert out.tolist() == [9, *(9 + (bits >> at & 1) for at in [*range(54), *range(7)]), 9]
