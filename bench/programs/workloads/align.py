# mypy: disable-error-code=import
"""The peers of align.m. Numba's scores are floats, because its max of integers branches."""

import numpy as np
from common import Array, Job, noise, threaded

KIND = "kernel"
TOLERANCE = 1e-15
N, LETTERS, GAP = 8192, 64, 2
GAIN = np.array([-1.0, 3.0])


def inputs() -> tuple[Array, ...]:
    return tuple((4 * noise(LETTERS * N, salt)).astype(np.uint8).reshape(N, LETTERS) for salt in (0, 470001))


def with_numba() -> Job:
    from numba import prange

    @threaded
    def scores(a: Array, b: Array) -> Array:
        out, length = np.empty(len(a)), b.shape[1]
        for k in prange(len(a)):
            row = np.empty(length)
            for j in range(length):
                row[j] = -GAP * (j + 1)
            for i in range(a.shape[1]):
                diagonal, left, letter = float(-GAP * i), float(-GAP * (i + 1)), a[k, i]
                for j in range(length):
                    aligned = diagonal + GAIN[np.uint8(letter == b[k, j])]
                    diagonal = row[j]
                    row[j] = left = max(aligned, max(left, diagonal) - GAP)
            out[k] = row[length - 1]
        return out

    return scores


def with_jax() -> Job:
    import jax.numpy as jnp
    from jax import lax

    def scores(a: Array, b: Array) -> Array:
        """Both loops are scans, over all pairs at once."""

        def cell(left: Array, best_from_above: Array) -> tuple[Array, Array]:
            return (jnp.maximum(best_from_above, left - GAP),) * 2

        def next_row(row: Array, letters: Array) -> tuple[Array, None]:
            aligned = row[:-1] + jnp.where(letters == b.T, jnp.int32(3), jnp.int32(-1))
            first = row[0] - GAP
            rest = lax.scan(cell, first, jnp.maximum(aligned, row[1:] - GAP))[1]
            return jnp.concatenate([first[None], rest]), None

        top = jnp.broadcast_to(-GAP * jnp.arange(LETTERS + 1, dtype=jnp.int32)[:, None], (LETTERS + 1, N))
        return lax.scan(next_row, top, a.T)[0][-1]

    return scores
