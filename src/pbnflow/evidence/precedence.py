"""Which gene leads which, from subjects that were followed over time.

That A now predicts B next is not enough: a hidden trait that both report does the same. A link
must beat B's own past, the visit's mean, and such a trait. docs/evidence.md gives the reasoning.
"""

from collections.abc import Sequence
from math import perm
from typing import NamedTuple

import numpy as np
import pandas as pd
from scipy.special import ndtri, stdtr

from pbnflow.compiled import Flags, Floats, Ints
from pbnflow.evidence.links import Link
from pbnflow.evidence.stretches import Stretch, stretches

_FALSE_ALARMS = 0.02  # the share of studies with no regulation that may pass the first test
_FITTED_TERMS = 4  # the mean, the regulator, the gene's own past and the companions
_COMPANION_P = 0.02  # that a gene with no companion is given one by chance
_LEAST_CORRELATION = 0.35  # weaker ones are within reach of a trait that is measured badly
_MOST_BORROWED = 0.6  # of a link's strength, that the companions may have as well
_MOST_MIRRORED = 0.5  # of a link's strength, that may show with time reversed or stopped
_SUSPECT_CORRELATION = 0.4  # within the network, it counts even where chance could explain it
_STEADY = 0.75  # of two genes' correlation, that a lasting trait keeps from visit to visit
_ASSOCIATED_P, _ASYMMETRY_P = 0.01, 0.05
_LEADING = 8
_TINY = 1e-12


class _Ends(NamedTuple):
    """One regulator and each gene (column), at both ends of every transition (row)."""

    regulator: Floats
    regulator_after: Floats
    gene: Floats
    gene_after: Floats


class _Scores(NamedTuple):
    """One entry a gene."""

    correlation: Floats
    p_value: Floats
    borrowed: Floats
    asymmetry_p: Floats
    suspect: Flags


def _dot(first: Floats, second: Floats) -> Floats:
    return (first * second).sum(axis=0)


def _unit(values: Floats) -> Floats:
    return values / (np.sqrt(_dot(values, values)) + _TINY)


def _without(values: Floats, predictor: Floats) -> Floats:
    direction = _unit(predictor)
    return values - _dot(direction, values) * direction


def _chance_correlation(subjects: int, genes: int) -> float:
    """What the most correlated of so many unrelated genes seldom exceeds."""
    return np.tanh(-ndtri(_COMPANION_P / (2 * genes)) / np.sqrt(subjects - 3))


def _companions(own: Floats, witnesses: Floats, regulator: int, genes: Ints) -> Floats:
    """For each gene (column), a weighted sum of the third genes that go with the regulator.

    It stands in for any trait that they share, and has the regulator's spread, or is 0.
    """
    subjects, _, count = witnesses.shape
    standard = _unit(witnesses)
    correlations = np.tensordot(_unit(own), standard, 1)
    correlations[:, regulator] = 0
    clear = abs(correlations) > _chance_correlation(subjects, count)
    weights = correlations / (1.05 - correlations**2) * clear
    parts = (standard * weights).sum(axis=1)
    third_genes = (parts.sum(axis=1, keepdims=True) - parts[:, genes]).round(9)
    return _unit(third_genes) * np.linalg.norm(own)


def _shares_a_passing_cause(
    found: Sequence[Stretch], subjects: int, regulator: int, genes: Ints
) -> Flags:
    """For each gene, whether a third goes with the regulator at one visit, but less with its next
    value. Such a cause, like a rhythm or an advancing stage, makes early genes lead late ones."""
    before = _unit(np.vstack([stretch.before for stretch in found]))
    own_after = _unit(np.concatenate([stretch.after[:, regulator] for stretch in found]))
    now, later = before[:, regulator] @ before, own_after @ before
    bars = np.full(len(now), max(_chance_correlation(subjects, len(now)), _LEAST_CORRELATION))
    bars[genes] = bars[genes].clip(max=_SUSPECT_CORRELATION)
    passing = (abs(now) > bars) & (np.sign(now) * later < _STEADY * abs(now))
    passing[regulator] = False
    return passing.sum() > passing[genes]


def _robust_t(products: Floats, weights: Floats, subjects: Ints) -> Floats:
    """For the products' sum as a share of the weights', with each subject as one observation."""
    total, count = products.sum(axis=0), subjects.max() + 1
    departures = products - total / (weights.sum(axis=0) + _TINY) * weights
    by_subject = np.zeros((count, products.shape[1]))
    np.add.at(by_subject, subjects, departures)
    variance = _dot(by_subject, by_subject) * count / (count - _FITTED_TERMS)
    return total / np.sqrt(variance + _TINY)


def _asymmetry_p(ends: _Ends, sign: Floats, subjects: Ints) -> Floats:
    """A trait ties A now to B next no more than B now to A next, nor more than A to B at one
    visit. A link must beat either: the first fails in a mutual loop, the second at rest."""
    forward = sign * ends.regulator * ends.gene_after
    backward = sign * ends.gene * ends.regulator_after
    same_time = sign * (ends.regulator * ends.gene + ends.regulator_after * ends.gene_after) / 2
    p_values = []
    for mirror in (backward, same_time):
        t = _robust_t(forward - mirror, ends.regulator**2, subjects)
        faint = mirror.sum(axis=0) < _MOST_MIRRORED * abs(forward.sum(axis=0))
        p_values.append(np.where(faint, stdtr(subjects.max() + 1 - _FITTED_TERMS, -t), 1))
    return 2 * np.minimum(*p_values)


def _score(found: Sequence[Stretch], subjects: Ints, regulator: int, genes: Ints) -> _Scores:
    plain_parts, adjusted_parts, present = [], [], []
    for stretch in found:
        own, copies = stretch.before[:, regulator], np.full(len(genes), regulator)
        before, after = stretch.before, stretch.after
        ends = _Ends(before[:, copies], after[:, copies], before[:, genes], after[:, genes])
        trait = _companions(own, stretch.history, regulator, genes)
        plain_parts.append(ends)
        adjusted_parts.append([_without(end, trait) for end in ends])
        present.append(_companions(own, before[:, None], regulator, genes))
    plain, adjusted = _Ends(*np.hstack(plain_parts)), _Ends(*np.hstack(adjusted_parts))

    cause = _without(adjusted.regulator, adjusted.gene)
    effect = _without(adjusted.gene_after, adjusted.gene)
    correlation = _dot(_unit(cause), _unit(effect))
    sign = np.sign(correlation)
    free = max(len(cause) - 2 * len(found) - 2, 1)
    classical = abs(correlation) * np.sqrt(free / (1 - correlation**2 + _TINY))
    t = np.minimum(classical, _robust_t(sign * cause * effect, cause**2, subjects))

    change = sign * _without(plain.gene_after, plain.gene)
    strength = np.maximum(_dot(plain.regulator, change), _TINY)
    # A link must show in the plain values too, and must not turn its sign with time reversed.
    forward = sign * _dot(_unit(plain.regulator), _unit(plain.gene_after))
    backward = sign * _dot(_unit(plain.gene), _unit(plain.regulator_after))
    circular = (forward < _LEAST_CORRELATION) | (backward < -_MOST_MIRRORED * forward)
    return _Scores(
        correlation=correlation,
        p_value=np.where(genes == regulator, 1, 2 * stdtr(subjects.max() + 1 - _FITTED_TERMS, -t)),
        borrowed=_dot(np.vstack(present), change) / strength,
        asymmetry_p=_asymmetry_p(adjusted, sign, subjects),
        suspect=circular | _shares_a_passing_cause(found, subjects.max() + 1, regulator, genes),
    )


def _tests_counted(genes: Sequence[str], differences: pd.Series) -> Floats:
    """What each pair's p-value is multiplied by. Half of the allowance for false alarms goes to
    the genes that differ most between the groups, which says nothing of a link within one."""
    leading = differences.dropna().nsmallest(_LEADING).index
    shares = np.full((len(genes), len(genes)), 1 / perm(len(differences), 2))
    if len(leading) > 1:
        leads = np.isin(genes, leading)
        shares = (shares + np.outer(leads, leads) / perm(len(leading), 2)) / 2
    return 1 / shares


def links_in_time(
    values: pd.DataFrame, samples: pd.DataFrame, genes: Sequence[str], differences: pd.Series
) -> list[Link]:
    """Among `genes`. `values` holds all the candidates that they were chosen from, and
    `differences` their p-values. Each may witness a trait, and each pair counts as a test."""
    tests = _tests_counted(genes, differences)
    return links_in_stretches(stretches(values, samples), values.index, genes, tests)


def links_in_stretches(
    found: Sequence[Stretch], columns: pd.Index, genes: Sequence[str], tests: Floats | int
) -> list[Link]:
    subjects = pd.factorize(np.concatenate([[], *(one.subjects for one in found)]))[0]
    if subjects.max(initial=0) < _FITTED_TERMS:
        return []
    places = columns.get_indexer(genes)
    scores = _Scores(*np.stack([_score(found, subjects, row, places) for row in places], axis=1))
    p_values = scores.p_value * tests
    associated = (scores.p_value < _ASSOCIATED_P).sum()
    shown = (
        (p_values < _FALSE_ALARMS)
        & (abs(scores.correlation) > _LEAST_CORRELATION)
        & (scores.borrowed < _MOST_BORROWED)
        & (scores.asymmetry_p * associated < _ASYMMETRY_P)
        & (scores.suspect == 0)
    )
    signs = np.sign(scores.correlation)
    return [
        Link(genes[a], genes[b], int(signs[a, b]), "time", float(p_values[a, b]))
        for a, b in np.argwhere(shown)
    ]
