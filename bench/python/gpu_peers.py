# mypy: disable-error-code=import
"""The workloads on a GPU in CuPy, JAX or PyTorch. Usage: LIBRARY NAME=SIZE...

They are written as array code, as those libraries' users would, and JAX compiles each as a whole. They are
timed as in tools/bundle/bench.cpp, and printed for timings.py.
"""
import statistics
import sys
import timeit
from collections.abc import Callable
from types import SimpleNamespace
from typing import Any

from harness import INPUTS, Array, checksum


def pairs(xp: Any, patches: Array) -> Array:
    return ((patches[:, None] - patches) ** 2).sum(2) / 49


def nlmeans(xp: Any, image: Array) -> Array:
    n = len(image) - 20
    total = weights = 0
    for q in range(15):
        for p in range(15):
            shifted = image[q:q + n + 6, p:p + n + 6]
            squares = (shifted - image[7:-7, 7:-7]) ** 2
            strips = sum(squares[j:j + n] for j in range(7))
            weight = xp.exp(sum(strips[:, i:i + n] for i in range(7)) * (-1 / 8))
            total, weights = total + weight * shifted[3:-3, 3:-3], weights + weight
    return total / weights


def mandelbrot(xp: Any, xs: Array, ys: Array) -> Array:
    x0, y0 = xs + 0 * ys[:, None], 0 * xs + ys[:, None]

    def step(state: Array) -> Array:
        x, y, count = state
        return x * x - y * y + x0, 2 * x * y + y0, count + (x * x + y * y <= 4)

    return xp.repeat(500, step, (x0, y0, 0 * x0))[2]


def lorenz(xp: Any, rhos: Array) -> Array:
    h = 0.005

    def slope(x: Array, y: Array, z: Array) -> Array:
        return 10 * (y - x), x * (rhos - z) - y, x * y - 8 / 3 * z

    def advance(u: Array, by: float, k: Array) -> Array:
        return tuple(a + by * b for a, b in zip(u, k))

    def step(u: Array) -> Array:
        k1 = slope(*u)
        k2 = slope(*advance(u, h / 2, k1))
        k3 = slope(*advance(u, h / 2, k2))
        k4 = slope(*advance(u, h, k3))
        return advance(u, h / 6, advance(advance(k1, 1, k4), 2, advance(k2, 1, k3)))

    return xp.repeat(500, step, (0 * rhos + 1,) * 3)[2]


def options(xp: Any, spot: Array, strike: Array, years: Array) -> Array:
    rate, volatility, scale = 0.03, 0.25, -0.5 ** 0.5
    spread = volatility * xp.sqrt(years)
    d1 = (xp.log(spot / strike) + (rate + volatility ** 2 / 2) * years) / spread
    return (spot * xp.erfc(scale * d1) - strike * xp.exp(-rate * years) * xp.erfc(scale * (d1 - spread))) / 2


WORKLOADS: dict[str, Callable[..., Array]] = {
    "pairs": pairs, "nlmeans": nlmeans, "mandelbrot": mandelbrot, "lorenz": lorenz, "options": options,
    "saturate": lambda xp, a: xp.where(a < 0.25, 0, xp.where(a > 0.75, 1, a)),
    "sqdist": lambda xp, a, b: ((a - b) ** 2).sum(),
    "triad": lambda xp, a, b: a + 0.3 * b,
    "columns": lambda xp, a: a.sum(1),
    "rows": lambda xp, a: a.sum(0),
    "centred": lambda xp, a, row: a - row,
    "running": lambda xp, a: a.cumsum(0),
    "transposed": lambda xp, a: xp.add_in_order(a.T, 1),
    "tallsvd": lambda xp, a: xp.svdvals(a.T),
}


def repeat(count: int, step: Callable[[Array], Array], state: Array) -> Array:
    for _ in range(count):
        state = step(state)
    return state


def open_library(name: str) -> SimpleNamespace:
    if name == "CuPy":
        import cupy as module
        from cupyx.scipy.special import erfc
        own = dict(erfc=erfc, put=module.asarray, get=module.asnumpy,
                   wait=lambda _: module.cuda.Device().synchronize(),
                   add_in_order=lambda a, b: module.add(a, b, out=module.empty(a.shape)),
                   svdvals=lambda a: module.linalg.svd(a, compute_uv=False))
    elif name == "PyTorch":
        import torch as module
        own = dict(erfc=module.erfc, put=lambda a: module.from_numpy(a).cuda(), get=lambda a: a.cpu().numpy(),
                   wait=lambda _: module.cuda.synchronize(), svdvals=module.linalg.svdvals,
                   add_in_order=lambda a, b: module.add(a, b, out=a.new_empty(a.shape)))
    else:
        import jax
        import jax.numpy as module
        jax.config.update("jax_platforms", "cuda")
        jax.config.update("jax_enable_x64", True)
        own = dict(erfc=jax.lax.erfc, put=jax.device_put, get=jax.device_get, wait=jax.block_until_ready,
                   add_in_order=module.add, compile=jax.jit, svdvals=module.linalg.svdvals,
                   repeat=lambda n, step, s: jax.lax.fori_loop(0, n, lambda _, t: step(t), s, unroll=4))
    common = {function: getattr(module, function) for function in ("exp", "log", "sqrt", "where")}
    return SimpleNamespace(**{"repeat": repeat, "compile": lambda work: work, **common, **own})


def time_workload(library: str, xp: SimpleNamespace, name: str, size: int) -> None:
    inputs = [xp.put(values) for values in INPUTS[name](size)]
    work = WORKLOADS[name]
    if (library, name) == ("JAX", "nlmeans"):
        # Unrolled, it would compile for minutes.
        import jax_peer
        job = xp.compile(jax_peer.nlmeans)
    else:
        job = xp.compile(lambda *arguments: work(xp, *arguments))
    total = checksum(xp.get(job(*inputs)))

    def median_seconds(batch: int, repeats: int) -> float:
        times = timeit.repeat(lambda: xp.wait([job(*inputs) for _ in range(batch)]), number=1, repeat=repeats)
        return statistics.median(times) / batch

    seconds = median_seconds(1, 3)
    if seconds <= 0.005:
        seconds = median_seconds(10, 9)
    print("timed", library, name, size, seconds, total, flush=True)


def main(library: str, *words: str) -> None:
    xp = open_library(library)
    for name, size in (word.split("=") for word in words):
        if name in WORKLOADS:
            time_workload(library, xp, name, int(size))


if __name__ == "__main__":
    main(*sys.argv[1:])
