"""The library functions that would do the work of a blank whose point is to build the thing.

They are listed by topic and then by blank. A `Question` may name its own instead, with `by_hand=`.
"""

BY_HAND = {
    "spike_statistics": {
        "ordered_selections": ["math.perm", "scipy.special.perm"],
        "binomial_coefficient": ["math.comb", "scipy.special.comb", "scipy.special.binom"],
        "binomial_pmf": ["scipy.stats.binom"],
        "poisson_pmf": ["scipy.stats.poisson"],
        "gaussian_rate_density": ["scipy.stats.norm", "statistics.NormalDist"],
        "rate_likelihood": ["scipy.stats.poisson"],
    },
    "population_codes": {
        "poisson_log_likelihood": ["scipy.stats.poisson"],
    },
    "information": {
        "entropy": ["scipy.stats.entropy"],
        "noise_entropy": ["scipy.stats.entropy"],
        "mutual_information": ["scipy.stats.entropy"],
        "kl_divergence": ["scipy.stats.entropy"],
    },
}
