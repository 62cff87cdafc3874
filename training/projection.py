"""Within-class whitening."""

import numpy as np


def projection(rows, labels, *, fewest, ridge, size):
    """Whiten the scatter inside classes of `fewest` rows or more; keep what varies between them."""
    _, classes, counts = np.unique(labels, return_inverse=True, return_counts=True)
    means = np.zeros((len(counts), rows.shape[1]), np.float32)
    np.add.at(means, classes, rows / counts[classes, None].astype(np.float32))
    within = (rows - means[classes])[counts[classes] >= fewest]
    values, axes = np.linalg.eigh(within.T @ within)
    whiten = axes / np.sqrt(values + ridge * values.mean())
    between = means @ whiten
    return whiten @ np.linalg.eigh(between.T @ between)[1][:, : -size - 1 : -1]
