"""Lesson 3's answers as plain loops, the slowest way in which students usually write them."""

import math

import numpy as np


def entropy(p):
    total = 0.0
    for chance in p:
        if chance > 0:
            total -= chance * np.log2(chance)
    return total


def noise_entropy(prior, likelihood):
    total = 0.0
    for s in range(len(prior)):
        total += prior[s] * entropy(likelihood[s])
    return total


def mutual_information(joint):
    total = 0.0
    for s in range(joint.shape[0]):
        for x in range(joint.shape[1]):
            if joint[s, x] > 0:
                independent = sum(joint[s, :]) * sum(joint[:, x])
                total += joint[s, x] * np.log2(joint[s, x] / independent)
    return total


def kl_divergence(q, p):
    total = 0.0
    for s in range(len(q)):
        if q[s] > 0:
            if p[s] == 0:
                return math.inf
            total += q[s] * np.log2(q[s] / p[s])
    return total


def equalise(stimuli):
    responses = np.zeros(len(stimuli))
    for i in range(len(stimuli)):
        smaller, equal = 0, 0
        for j in range(len(stimuli)):
            if stimuli[j] < stimuli[i]:
                smaller += 1
            elif stimuli[j] == stimuli[i]:
                equal += 1
        responses[i] = (smaller + equal / 2) / len(stimuli)
    return responses


def sparse_cost(dictionary, signal, weights, penalty):
    cost = 0.0
    for i in range(len(signal)):
        fit = 0.0
        for j in range(len(weights)):
            fit += dictionary[i, j] * weights[j]
        cost += (signal[i] - fit) ** 2 / 2
    for weight in weights:
        cost += penalty * abs(weight)
    return cost


def soft_threshold(values, threshold):
    moved = np.zeros(len(values))
    for i in range(len(values)):
        if values[i] > threshold:
            moved[i] = values[i] - threshold
        elif values[i] < -threshold:
            moved[i] = values[i] + threshold
    return moved


def ista(dictionary, signal, penalty, n_steps):
    n_samples, n_atoms = dictionary.shape
    weights = np.zeros(n_atoms)
    for _ in range(n_steps):
        step = 1 / np.linalg.norm(dictionary, 2) ** 2
        residual = np.zeros(n_samples)
        for i in range(n_samples):
            residual[i] = signal[i]
            for j in range(n_atoms):
                residual[i] -= dictionary[i, j] * weights[j]
        proposal = np.zeros(n_atoms)
        for j in range(n_atoms):
            proposal[j] = weights[j]
            for i in range(n_samples):
                proposal[j] += step * dictionary[i, j] * residual[i]
        weights = soft_threshold(proposal, step * penalty)
    return weights
