# mypy: disable-error-code=import
"""The peers of nbody.m. Each coordinate is a row, so that the inner loop vectorises."""

import math

import numpy as np
from common import Array, Job, noise, threaded

KIND = "kernel"
TOLERANCE = 1e-8
N = 6000


def inputs() -> tuple[Array, ...]:
    return noise(3 * N, 0).reshape(N, 3).T.copy(), (0.5 + noise(N, 50000)) / N


def with_numba() -> Job:
    from numba import prange

    @threaded
    def accelerations(position: Array, mass: Array) -> Array:
        x, y, z, out = position[0], position[1], position[2], np.empty_like(position)
        for i in prange(len(mass)):
            ax = ay = az = 0.0
            for j in range(len(mass)):
                dx, dy, dz = x[j] - x[i], y[j] - y[i], z[j] - z[i]
                r2 = dx * dx + dy * dy + dz * dz + 1e-4
                pull = mass[j] / (r2 * math.sqrt(r2))
                ax, ay, az = ax + pull * dx, ay + pull * dy, az + pull * dz
            out[0, i], out[1, i], out[2, i] = ax, ay, az
        return out

    return accelerations


def with_jax() -> Job:
    import jax.numpy as jnp
    from jax import lax

    def accelerations(position: Array, mass: Array) -> Array:
        def body(here: Array) -> Array:
            dx, dy, dz = (position[k] - here[k] for k in range(3))
            r2 = dx * dx + dy * dy + dz * dz + 1e-4
            pull = mass / (r2 * jnp.sqrt(r2))
            return jnp.stack([(pull * d).sum() for d in (dx, dy, dz)])

        return lax.map(body, position.T, batch_size=50).T

    return accelerations
