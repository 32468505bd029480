"""Right answers to lesson 5, written as plain loops."""

import math

import numpy as np


def count_table(spikes, start, stop):
    n_neurons, n_trials, _ = spikes.shape
    table = np.zeros((n_trials, n_neurons))
    for neuron in range(n_neurons):
        for trial in range(n_trials):
            total = 0
            for time_bin in range(start, stop):
                total += int(spikes[neuron, trial, time_bin])
            table[trial, neuron] = total
    return table


def accuracy(predicted, actual):
    right = 0
    for trial in range(len(actual)):
        if predicted[trial] == actual[trial]:
            right += 1
    return right / len(actual)


def best_threshold(counts, y):
    best, best_score = 0, -1
    for k in range(int(max(counts)) + 1):
        score = accuracy([1 if count > k else 0 for count in counts], y)
        if score > best_score:
            best, best_score = k, score
    return best


def predict(X, weights, bias):
    guesses = []
    for trial in range(len(X)):
        z = bias
        for neuron in range(len(weights)):
            z += X[trial, neuron] * weights[neuron]
        guesses.append(1 if z > 0 else 0)
    return np.array(guesses)


def log_loss(X, y, weights, bias):
    total = 0.0
    for trial in range(len(X)):
        z = bias
        for neuron in range(len(weights)):
            z += X[trial, neuron] * weights[neuron]
        total += np.logaddexp(0, -z if y[trial] == 1 else z)
    return total / len(y)


def logistic_gradient(X, y, weights, bias):
    weight_gradient, bias_gradient = np.zeros(len(weights)), 0.0
    for trial in range(len(X)):
        z = bias
        for neuron in range(len(weights)):
            z += X[trial, neuron] * weights[neuron]
        probability = 1 / (1 + math.exp(-z)) if z > 0 else math.exp(z) / (1 + math.exp(z))
        error = probability - y[trial]
        for neuron in range(len(weights)):
            weight_gradient[neuron] += error * X[trial, neuron]
        bias_gradient += error
    return weight_gradient / len(y), bias_gradient / len(y)


def train_logistic(X, y, rate, n_steps):
    weights, bias = np.zeros(X.shape[1]), 0.0
    for _ in range(n_steps):
        weight_gradient, bias_gradient = logistic_gradient(X, y, weights, bias)
        for neuron in range(len(weights)):
            weights[neuron] -= rate * weight_gradient[neuron]
        bias -= rate * bias_gradient
    return weights, bias


def standardise(X_train, X_test):
    Z_train, Z_test = np.zeros(X_train.shape), np.zeros(X_test.shape)
    for neuron in range(X_train.shape[1]):
        counts = X_train[:, neuron]
        mean = sum(counts) / len(counts)
        spread = math.sqrt(sum((count - mean) ** 2 for count in counts) / len(counts))
        if min(counts) == max(counts):
            spread = 1
        for X, Z in [(X_train, Z_train), (X_test, Z_test)]:
            for trial in range(len(X)):
                Z[trial, neuron] = (X[trial, neuron] - mean) / spread
    return Z_train, Z_test


def cross_validate(fit_predict, X, y, n_folds, rng):
    order = rng.permutation(len(y))
    scores = []
    for fold in range(n_folds):
        test = list(order[fold::n_folds])
        train = [trial for trial in range(len(y)) if trial not in test]
        scores.append(accuracy(fit_predict(X[train], y[train], X[test]), y[test]))
    return sum(scores) / n_folds


def shuffle_test(score, X, y, n_shuffles, rng):
    observed, null, reached = score(X, y), [], 0
    for _ in range(n_shuffles):
        null.append(score(X, rng.permutation(y)))
        if null[-1] >= observed:
            reached += 1
    return observed, np.array(null), (1 + reached) / (1 + n_shuffles)


def decode_windows(score, spikes, y, width, step):
    scores, start = [], 0
    while start + width <= spikes.shape[2]:
        scores.append(score(count_table(spikes, start, start + width), y))
        start += step
    return np.array(scores)


def shift_null(score, X, y, shifts):
    scores = []
    for shift in shifts:
        shifted = np.zeros_like(y)
        for trial in range(len(y)):
            shifted[(trial + shift) % len(y)] = y[trial]
        scores.append(score(X, shifted))
    return np.array(scores)
