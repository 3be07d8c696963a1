# mypy: disable-error-code=import
"""The peers of photons.m. Each has its own random numbers; the tolerance is about six standard errors."""

import math
from typing import Any

import numpy as np
from common import Array, Job, noise, threaded

KIND = "kernel"
TOLERANCE = 2.5e-2
N, G, SURVIVAL, LIMIT = 100000, 0.7, 0.9, 60


def inputs() -> tuple[Array, ...]:
    return (3 + 2 * noise(N, 0),)


def scatter(xp: Any, ux: Array, uy: Array, uz: Array, polar: Array, azimuth: Array) -> tuple[Array, ...]:
    ct = (1 + G**2 - ((1 - G**2) / (1 - G + 2 * G * polar)) ** 2) / (2 * G)
    st = xp.sqrt(xp.maximum(1 - ct**2, 0))
    a, b = st * xp.cos(2 * np.pi * azimuth), st * xp.sin(2 * np.pi * azimuth)
    across = xp.sqrt(xp.maximum(1 - uz**2, 1e-12))
    return ((ux * uz * a - uy * b) / across + ux * ct, (uy * uz * a + ux * b) / across + uy * ct,
            uz * ct - a * across)


def with_numba() -> Job:
    from numba import prange

    @threaded
    def travel(depths: Array) -> Array:
        out = np.empty_like(depths)
        for p in prange(depths.size):
            x, y, z, ux, uy, uz, weight = 0.0, 0.0, 0.0, 0.6, 0.0, 0.8, 1.0
            for _ in range(LIMIT):
                s = -math.log(1 - np.random.random())
                x, y, z, weight = x + s * ux, y + s * uy, z + s * uz, weight * SURVIVAL**s
                if z < 0 or z > depths[p]:
                    break
                ct = (1 + G**2 - ((1 - G**2) / (1 - G + 2 * G * np.random.random())) ** 2) / (2 * G)
                st, phi = math.sqrt(max(1 - ct**2, 0)), 2 * math.pi * np.random.random()
                a, b, across = st * math.cos(phi), st * math.sin(phi), math.sqrt(max(1 - uz**2, 1e-12))
                ux, uy = (ux * uz * a - uy * b) / across + ux * ct, (uy * uz * a + ux * b) / across + uy * ct
                uz = uz * ct - a * across
            out[p] = weight / (1 + 0.1 * (x * x + y * y))
        return out

    return travel


def with_jax() -> Job:
    import jax.numpy as jnp
    from jax import lax, random

    def travel(depths: Array) -> Array:
        def bounce(state: tuple[Array, ...]) -> tuple[Array, ...]:
            count, inside, x, y, z, weight, ux, uy, uz = state
            draws = random.uniform(random.fold_in(random.key(1), count), (3, N))
            s = jnp.where(inside, -jnp.log(1 - draws[0]), 0)
            x, y, z, weight = x + s * ux, y + s * uy, z + s * uz, weight * SURVIVAL**s
            inside &= (z >= 0) & (z <= depths)
            return count + 1, inside, x, y, z, weight, *scatter(jnp, ux, uy, uz, draws[1], draws[2])

        start = (0, jnp.ones(N, bool), *(jnp.full(N, v, jnp.float64) for v in (0, 0, 0, 1, 0.6, 0, 0.8)))
        _, _, x, y, _, weight, *_ = lax.while_loop(lambda s: (s[0] < LIMIT) & s[1].any(), bounce, start)
        return weight / (1 + 0.1 * (x * x + y * y))

    return travel


def with_numpy() -> Job:
    def travel(depths: Array) -> Array:
        """Drops the photons that have left."""
        generator, out, alive = np.random.default_rng(1), np.empty(N), np.arange(N)
        x, y, z, weight, ux, uy, uz = (np.full(N, v, np.float64) for v in (0, 0, 0, 1, 0.6, 0, 0.8))
        for _ in range(LIMIT):
            s = generator.standard_exponential(len(alive))
            x, y, z, weight = x + s * ux, y + s * uy, z + s * uz, weight * SURVIVAL**s
            out[alive] = weight / (1 + 0.1 * (x * x + y * y))
            inside = np.flatnonzero((z >= 0) & (z <= depths[alive]))
            alive, x, y, z, weight, ux, uy, uz = (a[inside] for a in (alive, x, y, z, weight, ux, uy, uz))
            ux, uy, uz = scatter(np, ux, uy, uz, *generator.random((2, len(alive))))
        return out

    return travel
