# mypy: disable-error-code=import
"""The peers of lloyd.m. Each point is a row, as is usual in Python."""

import numpy as np
from common import Array, Job, noise, serial, threaded

KIND = "program"
TOLERANCE = 1e-9
N, FEATURES, K, ROUNDS = 80000, 8, 16, 10


def inputs() -> tuple[Array, ...]:
    return (noise(N * FEATURES, 0).reshape(FEATURES, N).T.copy(),)


def with_numba() -> Job:
    from numba import prange

    @threaded
    def assign(x: Array, centres: Array) -> Array:
        label = np.empty(len(x), np.int64)
        for p in prange(len(x)):
            best, nearest = 1e300, 0
            for c in range(len(centres)):
                distance = 0.0
                for f in range(FEATURES):
                    distance += (x[p, f] - centres[c, f]) ** 2
                if distance < best:
                    best, nearest = distance, c
            label[p] = nearest
        return label

    @serial
    def means(x: Array, label: Array) -> Array:
        sums, members = np.zeros((K, FEATURES)), np.zeros((K, 1))
        for p in range(len(x)):
            c = label[p]
            members[c, 0] += 1
            for f in range(FEATURES):
                sums[c, f] += x[p, f]
        return sums / members

    def cluster(x: Array) -> Array:
        centres = x[:K].copy()
        for _ in range(ROUNDS):
            centres = means(x, assign(x, centres))
        return centres.T

    return cluster


def with_jax() -> Job:
    import jax.numpy as jnp
    from jax import lax, ops

    def cluster(x: Array) -> Array:
        def step(_: Array, centres: Array) -> Array:
            label = jnp.argmin((centres**2).sum(1) - 2 * (x @ centres.T), 1)
            return ops.segment_sum(x, label, K) / jnp.bincount(label, length=K)[:, None]

        return lax.fori_loop(0, ROUNDS, step, x[:K]).T

    return cluster


def with_numpy() -> Job:
    from scipy.cluster.vq import kmeans2

    return lambda x: kmeans2(x, x[:K].copy(), ROUNDS, minit="matrix", check_finite=False)[0].T
