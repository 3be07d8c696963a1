# mypy: disable-error-code=import
"""The peers of tracks.m. f[k] is the matrix of filter k."""

import numpy as np
from common import Array, Job, noise, threaded

KIND = "program"
TOLERANCE = 1e-9
N, STEPS, Q, R = 20000, 24, 0.01, 0.1
H = np.array([1, 0.5, 0, -0.25])


def inputs() -> tuple[Array, ...]:
    f = 0.9 * np.eye(4) + 0.2 * (noise(16 * N, 0).reshape(N, 4, 4) - 0.5)
    return f.transpose(0, 2, 1).copy(), noise(N * STEPS, 400001).reshape(STEPS, N)


def array_step(f: Array, ft: Array, x: Array, p: Array, z: Array) -> tuple[Array, Array]:
    x = (f @ x[:, :, None])[:, :, 0]
    p = f @ p @ ft + Q * np.eye(4)
    ph = (p.reshape(-1, 4) @ H).reshape(-1, 4)
    gain = ph / (ph @ H + R)[:, None]
    return x + gain * (z - x @ H)[:, None], p - gain[:, :, None] * ph[:, None, :]


def with_numba() -> Job:
    from numba import prange

    @threaded
    def follow(fs: Array, z: Array) -> Array:
        xs = np.zeros((len(fs), 4))
        for k in prange(len(fs)):
            f, x, p = fs[k], xs[k], np.eye(4)
            fx, fp, ph = np.empty(4), np.empty((4, 4)), np.empty(4)
            for t in range(len(z)):
                for i in range(4):
                    fx[i] = f[i, 0] * x[0] + f[i, 1] * x[1] + f[i, 2] * x[2] + f[i, 3] * x[3]
                    for j in range(4):
                        total = 0.0
                        for c in range(4):
                            total += f[i, c] * p[c, j]
                        fp[i, j] = total
                spread, surprise = R, z[t, k]
                for i in range(4):
                    along = 0.0
                    for j in range(4):
                        total = Q if i == j else 0.0
                        for c in range(4):
                            total += fp[i, c] * f[j, c]
                        p[i, j] = total
                        along += total * H[j]
                    ph[i] = along
                    spread += H[i] * along
                    surprise -= H[i] * fx[i]
                for i in range(4):
                    gain = ph[i] / spread
                    x[i] = fx[i] + gain * surprise
                    for j in range(4):
                        p[i, j] -= gain * ph[j]
        return xs

    return follow


def with_jax() -> Job:
    import jax.numpy as jnp
    from jax import lax

    def follow(f: Array, z: Array) -> Array:
        start = (jnp.zeros((N, 4)), jnp.broadcast_to(jnp.eye(4), f.shape))
        return lax.scan(lambda state, z: (array_step(f, f.mT, state[0], state[1], z), None), start, z)[0][0]

    return follow


def with_numpy() -> Job:
    def follow(f: Array, z: Array) -> Array:
        ft, x, p = f.mT.copy(), np.zeros((N, 4)), np.tile(np.eye(4), (N, 1, 1))
        for measured in z:
            x, p = array_step(f, ft, x, p, measured)
        return x

    return follow
