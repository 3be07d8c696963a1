# mypy: disable-error-code=import
"""The peers of fdtd.m."""

import math

import numpy as np
from common import Array, Job, noise, threaded

KIND = "program"
TOLERANCE = 1e-11
M, N, STEPS = 600, 500, 120


def inputs() -> tuple[Array, ...]:
    return tuple(noise(M * N, salt).reshape(N, M) for salt in (0, 1000, 2000))


def with_numba() -> Job:
    from numba import prange

    @threaded
    def step(ex: Array, ey: Array, hz: Array, source: float) -> None:
        n, m = hz.shape
        for j in prange(n):
            ey[j, 0] = source
            for i in range(m - 1):
                ey[j, i + 1] -= 0.5 * (hz[j, i + 1] - hz[j, i])
        for j in prange(n - 1):
            for i in range(m):
                ex[j + 1, i] -= 0.5 * (hz[j + 1, i] - hz[j, i])
        for j in prange(n - 1):
            for i in range(m - 1):
                hz[j, i] -= 0.7 * (ex[j + 1, i] - ex[j, i] + ey[j, i + 1] - ey[j, i])

    def simulate(ex: Array, ey: Array, hz: Array) -> Array:
        ex, ey, hz = ex.copy(), ey.copy(), hz.copy()
        for t in range(1, STEPS + 1):
            step(ex, ey, hz, math.sin(0.1 * t))
        return hz

    return simulate


def with_jax() -> Job:
    import jax.numpy as jnp
    from jax import lax

    def step(t: Array, fields: tuple[Array, ...]) -> tuple[Array, ...]:
        ex, ey, hz = fields
        ey = (ey - 0.5 * jnp.pad(hz[:, 1:] - hz[:, :-1], ((0, 0), (1, 0)))).at[:, 0].set(jnp.sin(0.1 * t))
        ex = ex - 0.5 * jnp.pad(hz[1:] - hz[:-1], ((1, 0), (0, 0)))
        curl = ex[1:, :-1] - ex[:-1, :-1] + ey[:-1, 1:] - ey[:-1, :-1]
        return ex, ey, hz - 0.7 * jnp.pad(curl, ((0, 1), (0, 1)))

    return lambda *fields: lax.fori_loop(1, STEPS + 1, step, fields)[2]


def with_numpy() -> Job:
    def simulate(ex: Array, ey: Array, hz: Array) -> Array:
        ex, ey, hz = ex.copy(), ey.copy(), hz.copy()
        for t in range(1, STEPS + 1):
            ey[:, 0] = np.sin(0.1 * t)
            ey[:, 1:] -= 0.5 * (hz[:, 1:] - hz[:, :-1])
            ex[1:] -= 0.5 * (hz[1:] - hz[:-1])
            hz[:-1, :-1] -= 0.7 * (ex[1:, :-1] - ex[:-1, :-1] + ey[:-1, 1:] - ey[:-1, :-1])
        return hz

    return simulate
