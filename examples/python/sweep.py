"""A Monte Carlo sweep: the price of a call option at many volatilities, one task for each."""
import math

import muntin

DRAWS = 256


@muntin.compiled
def price_option(task: muntin.Task, volatility: muntin.View, price: muntin.View,
                 points: int, paths: int, seed: int) -> None:
    """The share costs 1 now, as does the right to buy it in a year, and money earns no interest."""
    sigma = (task.number + 0.5) / points
    gain = 0.0
    for first in range(0, paths, DRAWS):
        for shock in muntin.random_normal(seed, task.number, first, min(DRAWS, paths - first)):
            gain += max(math.exp(sigma * shock - sigma * sigma / 2) - 1, 0.0)
    volatility[0] = sigma
    price[0] = gain / paths
    task.terms[0] = (price[0] - math.erf(sigma / math.sqrt(8))) ** 2  # against Black and Scholes


with muntin.start(output_suffix=".h5") as ctx:
    points = ctx.option_int("points", 1000, "volatilities between 0 and 1")
    paths = ctx.option_int("paths", 20000, "samples at each volatility")
    seed = ctx.option_int("seed", 1, "of the random numbers")
    if points < 1 or paths < 1:
        ctx.option_refuse("points" if points < 1 else "paths", "must be at least 1")
    ctx.option_run_controls()  # --checkpoint, --restart, --wall-time, ...

    farm = ctx.farm(price_option, tasks=points, sums=1, fields={"volatility": 1, "price": 1},
                    args=(points, paths, seed))  # declares --schedule, --chunk, ...
    run = ctx.run_open(points)
    run.track_fields(list(farm.fields.values()))
    run.farm(farm)

    ctx.report("rms_error", math.sqrt(farm.sum(0) / points))
