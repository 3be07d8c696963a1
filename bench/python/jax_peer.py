# mypy: disable-error-code=import
"""The workloads in JAX, on the CPU. Usage: NAME SIZE. Prints the figures of measure.h."""
import sys

import jax
import jax.numpy as jnp
from jax import lax

from harness import INPUTS, Array, report


def pairs(patches: Array) -> Array:
    return sum(jnp.square(pixel[:, None] - pixel) for pixel in patches.T) / 49


def nlmeans(image: Array) -> Array:
    n = len(image) - 20

    def add_shift(sums: Array, corner: Array) -> tuple[Array, None]:
        shifted = lax.dynamic_slice(image, corner, (n + 6, n + 6))
        squares = jnp.square(shifted - image[7:-7, 7:-7])
        weight = jnp.exp(sum(squares[j:j + n, i:i + n] for j in range(7) for i in range(7)) * (-1 / 8))
        return (sums[0] + weight * shifted[3:-3, 3:-3], sums[1] + weight), None

    zeros = jnp.zeros((n, n), image.dtype)
    (total, weights), _ = lax.scan(add_shift, (zeros, zeros), jnp.indices((15, 15)).reshape(2, -1).T)
    return total / weights


def mandelbrot(xs: Array, ys: Array) -> Array:
    def escape(x0: Array, y0: Array) -> Array:
        def inside(state: Array) -> Array:
            x, y, count = state
            return (x * x + y * y <= 4) & (count < 500)

        def step(state: Array) -> Array:
            x, y, count = state
            return x * x - y * y + x0, 2 * x * y + y0, count + 1

        return lax.while_loop(inside, step, (x0, y0, 0))[2]

    # A line at a time stays in the cache, and stops as soon as its own points have escaped.
    return lax.map(lambda y0: jax.vmap(escape, (0, None))(xs, y0), ys)


def lorenz(rhos: Array) -> Array:
    h = 0.005

    def slope(x: Array, y: Array, z: Array) -> Array:
        return 10 * (y - x), x * (rhos - z) - y, x * y - 8 / 3 * z

    def advance(u: Array, by: float, k: Array) -> Array:
        return jax.tree.map(lambda a, b: a + by * b, u, k)

    def step(_: Array, u: Array) -> Array:
        k1 = slope(*u)
        k2 = slope(*advance(u, h / 2, k1))
        k3 = slope(*advance(u, h / 2, k2))
        k4 = slope(*advance(u, h, k3))
        return advance(u, h / 6, advance(advance(k1, 1, k4), 2, advance(k2, 1, k3)))

    return lax.fori_loop(0, 500, step, (jnp.ones_like(rhos),) * 3)[2]


def options(spot: Array, strike: Array, years: Array) -> Array:
    def normal(x: Array) -> Array:
        return 0.5 * lax.erfc(-0.5 ** 0.5 * x)

    rate, volatility = 0.03, 0.25
    spread = volatility * jnp.sqrt(years)
    d1 = (jnp.log(spot / strike) + (rate + volatility ** 2 / 2) * years) / spread
    return spot * normal(d1) - strike * jnp.exp(-rate * years) * normal(d1 - spread)


def saturate(a: Array) -> Array:
    return jnp.where(a < 0.25, 0, jnp.where(a > 0.75, 1, a))


def sqdist(a: Array, b: Array) -> Array:
    return jnp.sum(jnp.square(a - b))


def tallsvd(a: Array) -> Array:
    return jnp.linalg.svdvals(a.T)


def main(name: str, size: str) -> None:
    jax.config.update("jax_platforms", "cpu")
    jax.config.update("jax_enable_x64", True)
    inputs = jax.device_put(INPUTS[name](int(size)))
    work = globals()[name]
    # Each call is given the last one's result to overwrite, so that it touches no new memory.
    compiled = jax.jit(lambda _, arguments: work(*arguments), donate_argnums=0, keep_unused=True)
    out = jnp.zeros_like(jax.eval_shape(work, *inputs))

    def job() -> Array:
        nonlocal out
        out = compiled(out, inputs).block_until_ready()
        return out

    report(job)


if __name__ == "__main__":
    main(*sys.argv[1:])
