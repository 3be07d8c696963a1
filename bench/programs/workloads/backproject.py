# mypy: disable-error-code=import
"""The peers of backproject.m."""

import numpy as np
from common import Array, Job, noise, threaded

KIND = "kernel"
TOLERANCE = 1e-6
N, VIEWS, DETECTORS = 400, 180, 600
CENTRE = np.float32(299.5)


def inputs() -> tuple[Array, ...]:
    angles = np.arange(VIEWS) * (np.pi / VIEWS)
    sinogram = noise(DETECTORS * VIEWS, 0).reshape(VIEWS, DETECTORS)
    arrays = sinogram, np.cos(angles), np.sin(angles), np.arange(1, N + 1) - (N + 1) / 2
    return tuple(a.astype(np.float32) for a in arrays)


def with_numba() -> Job:
    from numba import prange

    @threaded
    def smear(sinogram: Array, cosines: Array, sines: Array, grid: Array) -> Array:
        out = np.zeros((len(grid), len(grid)), np.float32)
        for j in prange(len(grid)):
            for view in range(len(sinogram)):
                line, cosine, offset = sinogram[view], cosines[view], grid[j] * sines[view] + CENTRE
                for i in range(len(grid)):
                    t = grid[i] * cosine + offset
                    w, k = t - np.floor(t), np.uint32(t)
                    out[j, i] += (np.float32(1) - w) * line[k] + w * line[k + np.uint32(1)]
        return out

    return smear


def with_jax() -> Job:
    import jax.numpy as jnp
    from jax import lax

    def smear(sinogram: Array, cosines: Array, sines: Array, grid: Array) -> Array:
        def add(total: Array, view: tuple[Array, ...]) -> tuple[Array, None]:
            line, cosine, sine = view
            t = grid * cosine + grid[:, None] * sine + CENTRE
            k = t.astype(jnp.int32)
            w = t - k.astype(jnp.float32)
            return total + (1 - w) * line[k] + w * line[k + 1], None

        return lax.scan(add, jnp.zeros((N, N), jnp.float32), (sinogram, cosines, sines))[0]

    return smear


def with_numpy() -> Job:
    def smear(sinogram: Array, cosines: Array, sines: Array, grid: Array) -> Array:
        total, detectors = np.zeros((N, N)), np.arange(DETECTORS)
        for line, cosine, sine in zip(sinogram, cosines, sines):
            total += np.interp(grid * cosine + (grid * sine + CENTRE)[:, None], detectors, line)
        return total

    return smear
