"""Right answers to lesson 1, written as the plain loops that a beginner would write."""

import math

import numpy as np


def normalise_histogram(tallies, edges):
    heights = []
    for i in range(len(tallies)):
        heights.append(tallies[i] / sum(tallies) / (edges[i + 1] - edges[i]))
    return np.array(heights)


def sequence_probability(sequence, b):
    probability = 1.0
    for digit in sequence:
        probability *= b if digit == 1 else 1 - b
    return probability


def ordered_selections(n, k):
    product = 1
    for i in range(k):
        product *= n - i
    return product


def binomial_coefficient(n, k):
    if k < 0 or k > n:
        return 0
    row = [1]
    for _ in range(n):
        row = [1] + [row[i] + row[i + 1] for i in range(len(row) - 1)] + [1]
    return row[k]


def binomial_pmf(k, n, b):
    probability = binomial_coefficient(n, k)
    for i in range(n):
        probability *= b if i < k else 1 - b
    return probability


def poisson_pmf(k, mean):
    if mean == 0:
        return 1.0 if k == 0 else 0.0
    log_probability = -mean
    for i in range(1, k + 1):
        log_probability += math.log(mean) - math.log(i)
    return math.exp(log_probability)


def simulate_counts(rate, window, n_trials, rng):
    counts = []
    for _ in range(n_trials):
        count, time = 0, rng.exponential(1 / rate)
        while time < window:
            count += 1
            time += rng.exponential(1 / rate)
        counts.append(count)
    return np.array(counts)


def fano_factor(counts):
    n_trials, n_neurons = counts.shape
    fanos = []
    for j in range(n_neurons):
        mean = sum(float(counts[i, j]) for i in range(n_trials)) / n_trials
        squares = sum((counts[i, j] - mean) ** 2 for i in range(n_trials))
        fanos.append(squares / (n_trials - 1) / mean)
    return np.array(fanos)


def gaussian_rate_density(rates, mean_rate, window):
    sigma = math.sqrt(mean_rate / window)
    densities = []
    for rate in rates:
        bell = math.exp(-0.5 * ((rate - mean_rate) / sigma) ** 2)
        densities.append(bell / (sigma * math.sqrt(2 * math.pi)))
    return np.array(densities)


def rate_likelihood(k, mean_rates, window):
    likelihoods = []
    for rate in mean_rates:
        likelihoods.append(poisson_pmf(k, rate * window))
    return np.array(likelihoods)


def bayes_rule(likelihood, prior):
    total = 0.0
    for i in range(len(prior)):
        total += likelihood[i] * prior[i]
    return np.array([likelihood[i] * prior[i] / total for i in range(len(prior))])
