"""Matrix products in bfloat16, which recent processors do about four times as fast as in float32."""

import torch

_STEP = 128  # rows


def product_type(precision: str, device: torch.device) -> torch.dtype:
    """`auto` is bfloat16 on a processor that has it. Others would emulate it, slowly."""
    if precision != "auto":
        return getattr(torch, precision)
    return torch.bfloat16 if device.type == "cpu" and torch.cpu._is_avx512_bf16_supported() else torch.float32


def as_rows(rows: torch.Tensor, products: torch.dtype, dtype: torch.dtype | None = None) -> torch.Tensor:
    """Inputs for such products, or as `dtype` to go with those.

    Each new shape of a bfloat16 product is compiled afresh, so zeros fill the rows out to a round number.
    """
    if products == torch.float32:
        return rows
    filled = rows.new_empty((len(rows) + -len(rows) % _STEP, *rows.shape[1:]), dtype=dtype or products)
    filled[: len(rows)], filled[len(rows) :] = rows, 0
    return filled
