# mypy: disable-error-code=import
"""The peers of adi.m."""

import numpy as np
from common import Array, Job, noise, threaded

KIND = "program"
TOLERANCE = 1e-11
N, STEPS, R = 1000, 3, 2.0


def inputs() -> tuple[Array, ...]:
    return (noise(N * N, 0).reshape(N, N),)


def pivots() -> Array:
    pivot = [1 / (1 + 2 * R)]
    for _ in range(1, N):
        pivot.append(1 / (1 + 2 * R - R**2 * pivot[-1]))
    return np.array(pivot)


def with_numba() -> Job:
    from numba import prange

    @threaded
    def half_step(v: Array, out: Array, pivot: Array) -> None:
        """Each thread solves whole rows of v, and writes them as columns."""
        for i in prange(N):
            d, last = np.empty(N), 0.0
            for j in range(N):
                beside = (v[i - 1, j] if i > 0 else 0.0) + (v[i + 1, j] if i < N - 1 else 0.0)
                d[j] = last = ((1 - 2 * R) * v[i, j] + R * beside + R * last) * pivot[j]
            last = 0.0
            for j in range(N - 1, -1, -1):
                out[j, i] = last = d[j] + R * pivot[j] * last

    def simulate(u: Array) -> Array:
        v, out, pivot = u.T.copy(), np.empty_like(u), pivots()
        for _ in range(2 * STEPS):
            half_step(v, out, pivot)
            v, out = out, v
        return v.T

    return simulate


def with_jax() -> Job:
    import jax.numpy as jnp
    from jax import lax

    pivot = pivots()

    def forward(last: Array, row: tuple[Array, Array]) -> tuple[Array, Array]:
        return ((row[0] + R * last) * row[1],) * 2

    def backward(last: Array, row: tuple[Array, Array]) -> tuple[Array, Array]:
        return (row[0] + R * row[1] * last,) * 2

    def half_step(_: Array, u: Array) -> Array:
        padded = jnp.pad(u, ((0, 0), (1, 1)))
        d = (1 - 2 * R) * u + R * (padded[:, :-2] + padded[:, 2:])
        d = lax.scan(forward, jnp.zeros(N), (d, pivot))[1]
        return lax.scan(backward, jnp.zeros(N), (d, pivot), reverse=True)[1].T

    return lambda u: lax.fori_loop(0, 2 * STEPS, half_step, u)


def with_numpy() -> Job:
    def simulate(u: Array) -> Array:
        pivot = pivots()
        for _ in range(2 * STEPS):
            d = (1 - 2 * R) * u
            d[:, 1:] += R * u[:, :-1]
            d[:, :-1] += R * u[:, 1:]
            d[0] *= pivot[0]
            for j in range(1, N):
                d[j] = (d[j] + R * d[j - 1]) * pivot[j]
            for j in range(N - 2, -1, -1):
                d[j] += R * pivot[j] * d[j + 1]
            u = d.T.copy()
        return u

    return simulate
