# mypy: disable-error-code=import
"""The peers of basins.m. Rounding may send a few points on the boundaries elsewhere."""

import math

import numpy as np
from common import Array, Job, threaded

KIND = "kernel"
TOLERANCE = 1e-5
N, LIMIT = 900, 50


def inputs() -> tuple[Array, ...]:
    x = (np.arange(1, N + 1) - 0.3) * (3 / N) - 1.5
    return (x + 1j * x[:, None],)


def with_numba() -> Job:
    from numba import prange

    @threaded
    def converge(starts: Array) -> Array:
        out = np.empty(starts.shape)
        for j in prange(len(starts)):
            for i in range(starts.shape[1]):
                z, count = starts[j, i], 0
                while count < LIMIT:
                    step = (z * z * z - 1) / (3 * (z * z))
                    z, count = z - step, count + 1
                    if step.real**2 + step.imag**2 < 1e-16:
                        break
                out[j, i] = count + math.atan2(z.imag, z.real)
        return out

    return converge


def with_jax() -> Job:
    import jax
    import jax.numpy as jnp
    from jax import lax

    def newton(state: tuple[Array, ...]) -> tuple[Array, ...]:
        z, count, _ = state
        step = (z * z * z - 1) / (3 * (z * z))
        return z - step, count + 1, step.real**2 + step.imag**2 >= 1e-16

    def converge(z: Array) -> Array:
        z, count, _ = lax.while_loop(lambda s: s[2] & (s[1] < LIMIT), newton, (z, 0, True))
        return count + jnp.angle(z)

    return lambda starts: lax.map(jax.vmap(converge), starts)


def with_numpy() -> Job:
    def converge(starts: Array) -> Array:
        """Drops the points that have converged."""
        z, alive, out = starts.ravel(), np.arange(starts.size), np.empty(starts.size)
        for count in range(1, LIMIT + 1):
            square = z * z
            step = (square * z - 1) / (3 * square)
            z = z - step
            done = (step.real**2 + step.imag**2 < 1e-16) | (count == LIMIT)
            out[alive[done]] = count + np.angle(z[done])
            z, alive = z[~done], alive[~done]
        return out

    return converge
