# mypy: disable-error-code=import
"""The peers of harris.m."""

import math
from typing import Any

import numpy as np
from common import Array, Job, noise, threaded

KIND = "program"
TOLERANCE = 1e-5
M, N, SIGMAS = 1080, 1440, (1.0, 1.5, 2.5)
SLOPE = np.array([-1, 0, 1], np.float32)


def inputs() -> tuple[Array, ...]:
    return (noise(M * N, 0).astype(np.float32).reshape(N, M),)


def gaussian(sigma: float) -> Array:
    radius = math.ceil(2 * sigma)
    g = np.exp(-np.arange(-radius, radius + 1) ** 2 / (2 * sigma**2))
    return (g / g.sum()).astype(np.float32)


def response(xp: Any, best: Array, xx: Array, yy: Array, xy: Array, scale: float) -> Array:
    return xp.maximum(best, scale * (xx * yy - xy**2 - 0.04 * (xx + yy) ** 2))


def pipeline(xp: Any, correlate: Job, respond: Job) -> Job:
    """correlate(a, taps, axis) pads with zeros."""

    def corners(img: Array) -> Array:
        best = xp.zeros_like(img)
        for sigma in SIGMAS:
            g = gaussian(sigma)
            smooth = correlate(correlate(img, g, 0), g, 1)
            gx, gy = correlate(smooth, SLOPE, 0), correlate(smooth, SLOPE, 1)
            moments = [correlate(correlate(a * b, g, 0), g, 1) for a, b in ((gx, gx), (gy, gy), (gx, gy))]
            best = respond(best, *moments, sigma**4)
        return best

    return corners


def with_numba() -> Job:
    from numba import prange

    @threaded
    def correlate_into(out: Array, a: Array, taps: Array, axis: int) -> None:
        n, m = a.shape
        for j in prange(n):
            out[j] = 0
            for t in range(len(taps)):
                shift, weight = t - len(taps) // 2, taps[t]
                line, offset = (np.int64(j) + shift, 0) if axis == 0 else (np.int64(j), shift)
                if 0 <= line < n:
                    source, target = a[line, max(offset, 0):], out[j, max(-offset, 0):]
                    for i in range(m - abs(offset)):
                        target[i] += weight * source[i]

    def correlate(a: Array, taps: Array, axis: int) -> Array:
        out = np.empty_like(a)
        correlate_into(out, a, taps, axis)
        return out

    @threaded
    def respond(best: Array, xx: Array, yy: Array, xy: Array, scale: float) -> Array:
        for j in prange(len(best)):
            for i in range(best.shape[1]):
                a, b, c = xx[j, i], yy[j, i], xy[j, i]
                strength = a * b - c * c - np.float32(0.04) * (a + b) * (a + b)
                best[j, i] = max(best[j, i], np.float32(scale) * strength)
        return best

    return pipeline(np, correlate, respond)


def with_jax() -> Job:
    import jax.numpy as jnp
    from jax import lax

    def correlate(a: Array, taps: Array, axis: int) -> Array:
        padded = jnp.pad(a, [(len(taps) // 2,) * 2 if k == axis else (0, 0) for k in range(2)])
        return sum(w * lax.slice_in_dim(padded, t, t + a.shape[axis], axis=axis)
                   for t, w in enumerate(taps) if w)

    return pipeline(jnp, correlate, lambda *arguments: response(jnp, *arguments))


def with_numpy() -> Job:
    from scipy.ndimage import correlate1d

    def correlate(a: Array, taps: Array, axis: int) -> Array:
        return correlate1d(a, taps, axis, mode="constant")

    return pipeline(np, correlate, lambda *arguments: response(np, *arguments))
