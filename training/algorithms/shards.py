"""A network's forward and backward passes over a minibatch, a shard on each thread."""

from collections.abc import Callable, Sequence
from typing import Any

import torch

from sunwise.training.selfplay.rollout import Inputs
from sunwise.training.selfplay.threads import ThreadPool

Tensors = tuple[torch.Tensor, ...]


def in_shards(
    pool: ThreadPool, function: Callable[[Inputs], Tensors], inputs: Inputs, weights: Sequence[torch.Tensor]
) -> Tensors:
    """`function(inputs)`, for one that treats each decision by itself and depends on these weights."""
    spans = pool.spans(len(inputs.situations))
    if len(spans) == 1 or not torch.is_grad_enabled():
        return function(inputs)
    ends = torch.searchsorted(inputs.owners, inputs.owners.new_tensor([span.stop for span in spans])).tolist()
    shards = [
        Inputs(
            inputs.situations[span],
            inputs.moves[moves],
            inputs.owners[moves] - span.start,
            inputs.slots[moves],
        )
        for span, moves in zip(spans, map(slice, [0, *ends], ends), strict=True)
    ]
    return _Sharded.apply(pool, function, shards, *weights)


class _Sharded(torch.autograd.Function):
    """Each shard has a graph of its own, and their gradients are added in order."""

    @staticmethod
    def forward(
        ctx: Any,
        pool: ThreadPool,
        function: Callable[[Inputs], Tensors],
        shards: list[Inputs],
        *weights: torch.Tensor,
    ) -> Tensors:
        ctx.pool, ctx.weights = pool, weights
        ctx.answers = list(pool.map(torch.enable_grad()(function), shards))
        return tuple(map(torch.cat, zip(*ctx.answers, strict=True)))

    @staticmethod
    def backward(ctx: Any, *slopes: torch.Tensor) -> tuple[torch.Tensor | None, ...]:
        def gradients(task: tuple[Tensors, Tensors]) -> Tensors:
            return torch.autograd.grad(
                task[0], ctx.weights, task[1], retain_graph=True, materialize_grads=True
            )

        cut = (slope.split([len(answer[at]) for answer in ctx.answers]) for at, slope in enumerate(slopes))
        first, *rest = ctx.pool.map(gradients, zip(ctx.answers, zip(*cut, strict=True), strict=True))
        for others in rest:
            first = torch._foreach_add(first, others)
        return None, None, None, *first
