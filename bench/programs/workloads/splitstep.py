# mypy: disable-error-code=import
"""The peers of splitstep.m. Numba has no FFT, so it calls SciPy's."""

import math

import numpy as np
from common import Array, Job, threaded

KIND = "program"
TOLERANCE = 1e-10
N, STEPS, DT = 256, 40, 0.01


def inputs() -> tuple[Array, ...]:
    x, y = np.meshgrid(*[np.arange(-N // 2, N // 2) * (16 / N)] * 2)
    kx, ky = np.meshgrid(*[np.fft.fftfreq(N, 1 / N) * (2 * np.pi / 16)] * 2)
    psi = np.exp(-((x - 1) ** 2 + y**2) / 2 + 1j * y)
    return psi, (x**2 + 2 * y**2) / 2, np.exp(-0.5j * DT * (kx**2 + ky**2))


def density(psi: Array) -> Array:
    return psi.real**2 + psi.imag**2


def around_scipy(kick: Job) -> Job:
    from scipy import fft

    def simulate(psi: Array, trap: Array, kinetic: Array) -> Array:
        for _ in range(STEPS):
            psi = fft.fft2(kick(psi, trap), overwrite_x=True, workers=-1)
            psi *= kinetic
            psi = fft.ifft2(psi, overwrite_x=True, workers=-1)
        return density(psi) * trap

    return simulate


def with_numba() -> Job:
    from numba import prange

    @threaded
    def kick(psi: Array, trap: Array) -> Array:
        out = np.empty_like(psi)
        for j in prange(N):
            for i in range(N):
                z = psi[j, i]
                phase = -DT * (trap[j, i] + 5 * (z.real**2 + z.imag**2))
                out[j, i] = z * complex(math.cos(phase), math.sin(phase))
        return out

    return around_scipy(kick)


def with_jax() -> Job:
    import jax.numpy as jnp
    from jax import lax

    def simulate(psi: Array, trap: Array, kinetic: Array) -> Array:
        def step(_: Array, psi: Array) -> Array:
            psi = psi * jnp.exp(-1j * DT * (trap + 5 * density(psi)))
            return jnp.fft.ifft2(kinetic * jnp.fft.fft2(psi))

        return density(lax.fori_loop(0, STEPS, step, psi)) * trap

    return simulate


def with_numpy() -> Job:
    return around_scipy(lambda psi, trap: psi * np.exp(-1j * DT * (trap + 5 * density(psi))))
