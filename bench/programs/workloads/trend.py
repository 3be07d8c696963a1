# mypy: disable-error-code=import
"""The peers of trend.m. Fast math assumes no NaN, so Numba is given a mask, made in the timed call."""

from typing import Any

import numpy as np
from common import Array, Job, noise, threaded

KIND = "kernel"
TOLERANCE = 1e-10
N, DATES, TERMS = 80000, 64, 4


def inputs() -> tuple[Array, ...]:
    t = np.arange(1, DATES + 1) / 16
    series = 0.3 * t + noise(DATES * N, 0).reshape(N, DATES)
    series[noise(DATES * N, 333333).reshape(N, DATES) < 0.25] = np.nan
    return np.stack([np.ones(DATES), t, np.sin(2 * np.pi * t), np.cos(2 * np.pi * t)], 1), series


def array_slopes(xp: Any, design: Array, series: Array) -> Array:
    seen = ~xp.isnan(series)
    products = (design[:, :, None] * design[:, None, :]).reshape(DATES, -1)
    normal = (seen.astype(series.dtype) @ products).reshape(-1, TERMS, TERMS)
    return xp.linalg.solve(normal, (xp.where(seen, series, 0) @ design)[:, :, None])[:, 1, 0]


def with_numba() -> Job:
    from numba import prange

    @threaded
    def slopes(design: Array, series: Array, hidden: Array) -> Array:
        out = np.empty(len(series))
        for p in prange(len(series)):
            a, b = np.zeros((TERMS, TERMS)), np.zeros(TERMS)
            for t in range(len(design)):
                if not hidden[p, t]:
                    for i in range(TERMS):
                        b[i] += design[t, i] * series[p, t]
                        for j in range(TERMS):
                            a[i, j] += design[t, i] * design[t, j]
            for k in range(TERMS):
                for i in range(k + 1, TERMS):
                    factor = a[i, k] / a[k, k]
                    b[i] -= factor * b[k]
                    for j in range(k + 1, TERMS):
                        a[i, j] -= factor * a[k, j]
            for i in range(TERMS - 1, -1, -1):
                for j in range(i + 1, TERMS):
                    b[i] -= a[i, j] * b[j]
                b[i] /= a[i, i]
            out[p] = b[1]
        return out

    return lambda design, series: slopes(design, series, np.isnan(series))


def with_jax() -> Job:
    import jax.numpy as jnp

    return lambda *arrays: array_slopes(jnp, *arrays)


def with_numpy() -> Job:
    return lambda *arrays: array_slopes(np, *arrays)
