"""BR, CC, LP and CLR as plain loops over scikit-learn: what the benchmarks time and the tests compare with.

They use the same grids, inner folds and cores as `lego_core`, and share nothing between models.
"""

import warnings
from itertools import combinations

import numpy as np
from joblib import Parallel, delayed
from scipy.stats import beta
from sklearn.model_selection import GridSearchCV
from sklearn.preprocessing import MinMaxScaler
from sklearn.svm import SVC, LinearSVC
from sklearn.tree import DecisionTreeClassifier
from threadpoolctl import threadpool_limits

from lego_core.classifiers.learners.tuning import GAMMA_FACTORS, LINEAR_COSTS, RBF_COSTS, inner_folds


def plain_predict(method, learner, X_train, Y_train, X_test, n_jobs=1, seed=0):
    """The label sets for numeric attributes, which are first scaled to [0, 1]."""
    X_train, X_test = np.asarray(X_train, dtype=float), np.asarray(X_test, dtype=float)
    scaler = MinMaxScaler().fit(X_train)
    varies = scaler.data_range_ > 0
    X, X_test, Y = scaler.transform(X_train), scaler.transform(X_test) * varies, np.asarray(Y_train)

    def fit(attributes, classes, rows=slice(None), grid_jobs=1):
        return _fit(learner, attributes, classes, rows, grid_jobs, seed)

    # Threads, because LibSVM, liblinear and the trees release the GIL, and need no start-up time.
    with threadpool_limits(1), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "The number of unique classes")
        loop = {"br": _relevance, "cc": _chain, "lp": _powerset, "clr": _ranking}[method]
        return loop(fit, X, Y, X_test, Parallel(n_jobs, prefer="threads")).astype(np.int8)


def _relevance(fit, X, Y, X_test, parallel):
    return np.column_stack(parallel(delayed(lambda y: fit(X, y)(X_test))(y) for y in Y.T))


def _chain(fit, X, Y, X_test, parallel):
    links = parallel(delayed(fit)(np.hstack([X, Y[:, :j]]), Y[:, j]) for j in range(Y.shape[1]))
    for link in links:
        X_test = np.column_stack([X_test, link(X_test)])
    return X_test[:, X.shape[1] :]


def _powerset(fit, X, Y, X_test, parallel):
    label_sets, classes = np.unique(Y, axis=0, return_inverse=True)
    return label_sets[fit(X, classes.ravel(), grid_jobs=parallel.n_jobs)(X_test)]


def _ranking(fit, X, Y, X_test, parallel):
    def duel(i, j):
        return fit(X, Y[:, i], Y[:, i] != Y[:, j])(X_test)

    votes = _relevance(fit, X, Y, X_test, parallel).astype(int)
    virtual = (1 - votes).sum(axis=1, keepdims=True)
    pairs = [(i, j) for i, j in combinations(range(Y.shape[1]), 2) if (Y[:, i] != Y[:, j]).any()]
    for (i, j), i_wins in zip(pairs, parallel(delayed(duel)(*pair) for pair in pairs), strict=True):
        votes[:, i] += i_wins
        votes[:, j] += 1 - i_wins
    return votes >= virtual


def _fit(learner, all_rows, classes, rows, grid_jobs, seed):
    """A function from attributes to classes."""
    X, y = all_rows[rows], classes[rows]
    if len(set(y)) == 1:
        return lambda unseen: np.full(len(unseen), y[0])
    if learner == "tree":
        return _pruned_tree(X, y, seed)
    linear, width = LinearSVC(dual=False), X.shape[1]
    model, grid = {
        "svm-linear": (linear, None),
        "svm-linear-tuned": (linear, {"C": LINEAR_COSTS}),
        "svm-rbf": (SVC(gamma=1 / (width * all_rows.var())), None),
        "svm-rbf-libsvm": (SVC(gamma="auto"), None),
        "svm-rbf-tuned": (SVC(gamma="auto"), {"C": RBF_COSTS, "gamma": [f / width for f in GAMMA_FACTORS]}),
    }[learner]
    if grid and (folds := inner_folds(y, seed)):
        model = GridSearchCV(model, grid, cv=folds, n_jobs=grid_jobs)
    return model.fit(X, y).predict


def _pruned_tree(X, y, seed):
    """scikit-learn has no pessimistic pruning, so a user has to add it."""
    model = DecisionTreeClassifier(criterion="entropy", min_samples_leaf=2, random_state=seed).fit(X, y)
    tree, overall = model.tree_, np.bincount(y) / len(y)
    bits = tree.impurity * tree.n_node_samples

    def prune(node):
        """The estimated errors below a node, and the class for each of the grown leaves there."""
        size, left, right = tree.n_node_samples[node], tree.children_left[node], tree.children_right[node]
        counts = np.rint(tree.value[node, 0] * size)
        as_leaf = size * beta.ppf(0.75, size - counts.max() + 1, counts.max())
        majority = (counts + overall).argmax()
        if left < 0:
            return as_leaf, {node: majority}
        (left_errors, left_answers), (right_errors, right_answers) = prune(left), prune(right)
        errors, answers = left_errors + right_errors, left_answers | right_answers
        thresholds = min(len(np.unique(X[:, tree.feature[node]])) - 1, size - 3)
        if as_leaf <= errors + 0.1 or bits[node] - bits[left] - bits[right] < np.log2(thresholds) - 1e-9:
            return as_leaf, dict.fromkeys(answers, majority)
        return errors, answers

    answers = prune(0)[1]
    return lambda unseen: np.array([answers[leaf] for leaf in model.apply(unseen)])
