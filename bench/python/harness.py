# mypy: disable-error-code=import
"""The inputs of the workloads, and how a Python peer is measured, which is as in measure.h.

Arrays are in C order, so their axes are the reverse of Weft's and their elements lie in the same places.
"""
import timeit
from collections.abc import Callable
from typing import Any, TypeAlias

import numpy as np

# The linter runs without NumPy, Numba and JAX.
Array: TypeAlias = Any


def noise(n: int, salt: int = 0) -> Array:
    k = np.arange(1 + salt, 1 + salt + n)
    return (np.square(k * 40503 % 1000003) + k) % 1000003 / 1000003


INPUTS: dict[str, Callable[[int], list[Array]]] = {
    "pairs": lambda n: [noise(49 * n).reshape(n, 49)],
    "nlmeans": lambda n: [np.float32(noise((n + 20) ** 2)).reshape(n + 20, n + 20)],
    "mandelbrot": lambda n: [np.arange(n) * (2.5 / n) - low for low in (2, 1.25)],
    "lorenz": lambda n: [5 + 15 * noise(n)],
    "options": lambda n: [50 + 100 * noise(n), 50 + 100 * noise(n, 1), 0.25 + 2 * noise(n, 2)],
    "saturate": lambda n: [np.float32(noise(n))],
    "sqdist": lambda n: [noise(n), noise(n, 1)],
    "tallsvd": lambda n: [noise(1000 * n).reshape(1000, n)],
    "triad": lambda n: [noise(n), noise(n, 1)],
    "centred": lambda n: [np.float32(noise(n * n)).reshape(n, n), np.float32(noise(n, 1) - 1)[:, None]],
    "running": lambda n: [noise(n)],
    **dict.fromkeys(["columns", "rows", "transposed"], lambda n: [noise(n * n).reshape(n, n)]),
}


def checksum(result: Array) -> Array:
    values = np.array(result, np.float64).ravel()
    return sum((1 + k) * values[k::7].sum() for k in range(7))


def report(job: Callable[[], Array]) -> None:
    """The first call compiles, and gives the checksum."""
    total = checksum(job())
    print(min(timeit.repeat(job, repeat=5, number=1)), total, 0, 0, 0)
