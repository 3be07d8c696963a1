# mypy: disable-error-code=import
"""The workloads in Numba, with fast math. Usage: NAME SIZE. Prints the figures of measure.h.

LLVM vectorises only innermost loops, so those run over neighbouring results. Each function fills `out`, which
is allocated once, as the OpenMP loops' is.
"""
import math
import sys
from collections.abc import Callable
from typing import TypeVar, cast

import numpy as np
from numba import float32, njit, prange

from harness import INPUTS, Array, report

Function = TypeVar("Function", bound=Callable[..., object])
Point = tuple[float, float, float]


def serial(function: Function) -> Function:
    return cast(Function, njit(function, fastmath=True, error_model="numpy", forceinline=True))


def parallel(function: Function) -> Function:
    return cast(Function, njit(function, fastmath=True, error_model="numpy", parallel=True))


@serial
def distances(out: Array, patch: Array, pixels: Array) -> None:
    """Takes seven pixels at a time, so that each total is loaded and stored only seven times."""
    out[:] = 0
    for first in range(0, 49, 7):
        own, others = patch[first:], pixels[first:]
        for j in range(len(out)):
            total = 0.0
            for p in range(7):
                total += (own[p] - others[p, j]) ** 2
            out[j] += total / 49


@parallel
def pairs(out: Array, patches: Array) -> None:
    pixels = patches.T.copy()
    for i in prange(len(patches)):
        distances(out[i], patches[i], pixels)


@serial
def denoise_line(out: Array, image: Array) -> None:
    """`image` has the 21 lines around that of `out`."""
    n = len(out)
    distance, total, weights = np.empty_like(out), np.zeros_like(out), np.zeros_like(out)
    for j in range(15):
        for i in range(15):
            distance[:] = 0
            for q in range(7):
                here, there = image[7 + q, 7:], image[j + q, i:]
                for r in range(n):
                    part = distance[r]
                    for p in range(7):
                        part += (here[r + p] - there[r + p]) ** 2
                    distance[r] = part
            centres = image[j + 3, i + 3:]
            for r in range(n):
                weight = math.exp(distance[r] * float32(-1 / 8))
                total[r] += weight * centres[r]
                weights[r] += weight
    for r in range(n):
        out[r] = total[r] / weights[r]


@parallel
def nlmeans(out: Array, image: Array) -> None:
    for c in prange(len(out)):
        denoise_line(out[c], image[c:c + 21])


@serial
def escape_together(counts: Array, x0: Array, y0: float) -> None:
    x, y = x0.copy(), np.full_like(x0, y0)
    counts[:] = 0
    for _ in range(500):
        remaining = 0
        for i in range(len(x0)):
            u, v = x[i], y[i]
            inside = u * u + v * v <= 4
            # Points that have escaped stay where they are, since fast math has no infinity.
            x[i] = u * u - v * v + x0[i] if inside else u
            y[i] = 2 * u * v + y0 if inside else v
            counts[i] += 1.0 if inside else 0.0
            remaining += inside
        if remaining == 0:
            break


@parallel
def mandelbrot(out: Array, xs: Array, ys: Array) -> None:
    for j in prange(len(ys)):
        for i in range(0, len(xs), 64):
            escape_together(out[j, i:i + 64], xs[i:i + 64], ys[j])


@serial
def slope(u: Point, rho: float) -> Point:
    x, y, z = u
    return 10 * (y - x), x * (rho - z) - y, x * y - 8 / 3 * z


@serial
def advance(u: Point, h: float, k: Point) -> Point:
    return u[0] + h * k[0], u[1] + h * k[1], u[2] + h * k[2]


@serial
def integrate_together(z: Array, rhos: Array) -> None:
    h = 0.005
    x, y = np.ones_like(z), np.ones_like(z)
    z[:] = 1
    for _ in range(500):
        for e in range(len(z)):
            u = x[e], y[e], z[e]
            k1 = slope(u, rhos[e])
            k2 = slope(advance(u, h / 2, k1), rhos[e])
            k3 = slope(advance(u, h / 2, k2), rhos[e])
            k4 = slope(advance(u, h, k3), rhos[e])
            x[e], y[e], z[e] = advance(u, h / 6, advance(advance(k1, 1, k4), 2, advance(k2, 1, k3)))


@parallel
def lorenz(out: Array, rhos: Array) -> None:
    for block in prange((len(out) + 255) // 256):
        first = 256 * block
        integrate_together(out[first:first + 256], rhos[first:first + 256])


@serial
def normal(x: float) -> float:
    return 0.5 * math.erfc(-math.sqrt(0.5) * x)


@parallel
def options(out: Array, spot: Array, strike: Array, years: Array) -> None:
    rate, volatility = 0.03, 0.25
    for e in prange(len(out)):
        spread = volatility * math.sqrt(years[e])
        d1 = (math.log(spot[e] / strike[e]) + (rate + volatility ** 2 / 2) * years[e]) / spread
        out[e] = spot[e] * normal(d1) - strike[e] * math.exp(-rate * years[e]) * normal(d1 - spread)


@parallel
def saturate(out: Array, a: Array) -> None:
    for e in prange(len(a)):
        x = a[e]
        x = float32(1) if x > float32(0.75) else x
        out[e] = float32(0) if x < float32(0.25) else x


@parallel
def sqdist(out: Array, a: Array, b: Array) -> None:
    out[0] = np.sum((a - b) ** 2)


def tallsvd(out: Array, a: Array) -> None:
    """Numba's own `svd` always computes the vectors too, so its users call NumPy's."""
    out[:] = np.linalg.svdvals(a.T)


def main(name: str, size: str) -> None:
    n = int(size)
    inputs = INPUTS[name](n)
    shapes = {"pairs": [n, n], "nlmeans": [n, n], "mandelbrot": [n, n], "sqdist": [1], "tallsvd": [1000]}
    out = np.empty(shapes.get(name, [n]), inputs[0].dtype)
    fill = globals()[name]

    def job() -> Array:
        fill(out, *inputs)
        return out

    report(job)


if __name__ == "__main__":
    main(*sys.argv[1:])
