"""Prints a model's rows, its held-out score, and scikit-learn's on the same table and folds.

Usage: scikit_learn.py tree|network TABLE.csv

The score is the percentage of right answers, or of the variance explained if the label has a unit.
"""

import csv
import json
import sys
import warnings

import numpy as np
from sklearn import metrics, model_selection, neural_network, tree
from sklearn.compose import TransformedTargetRegressor
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler


def encoded(cells):
    """A column of numbers, or one of 0 and 1 for each name."""
    try:
        return [[float(cell) for cell in cells]]
    except ValueError:
        return [[float(cell == name) for cell in cells] for name in sorted(set(cells))]


def rival(kind, is_number, labels):
    """A tree that is pruned by cross-validation, or a network with its usual settings."""
    if kind == "tree":
        model = tree.DecisionTreeRegressor if is_number else tree.DecisionTreeClassifier
        scale = np.var(labels) if is_number else 1.0
        prices = [0.0, *(scale * np.logspace(-4, -1, 7))]
        return model_selection.GridSearchCV(model(random_state=0), {"ccp_alpha": prices}, cv=4)
    if not is_number:
        model = neural_network.MLPClassifier(max_iter=500, random_state=0)
        return make_pipeline(StandardScaler(), model)
    model = make_pipeline(
        StandardScaler(), neural_network.MLPRegressor(max_iter=500, random_state=0)
    )
    return TransformedTargetRegressor(model, transformer=StandardScaler())


def main():
    kind, path = sys.argv[1:]
    with open(path, newline="", encoding="utf-8") as file:
        _, header, *rows = csv.reader(file)
    _, _, _, _, folds, *inputs, labels, ours = zip(*rows, strict=True)
    is_number = header[-2].endswith(")")
    labels, ours = (np.array(it, dtype=float if is_number else str) for it in (labels, ours))
    table = np.array([column for cells in inputs for column in encoded(cells)]).T
    split = model_selection.PredefinedSplit([int(fold) for fold in folds])
    warnings.simplefilter("ignore")
    theirs = model_selection.cross_val_predict(
        rival(kind, is_number, labels), table, labels, cv=split
    )
    score = metrics.r2_score if is_number else metrics.accuracy_score
    print(json.dumps([len(rows), 100 * score(labels, ours), 100 * score(labels, theirs)]))


if __name__ == "__main__":
    main()
