"""Hurt when an F-score with no true positive takes a `zero_division` of 1 or NaN, although it is defined."""

import numpy as np
from envcheck_probe import expect_equal
from sklearn import metrics

MOST_ROWS = 100000


def hurt(call):
    fallback, average = call["zero_division"], call["average"]
    # precision_score and recall_score come through here too, and name their own score in `warn_for`.
    if fallback in ("warn", 0) or "f-score" not in call["warn_for"] or call["beta"] in (0, np.inf):
        return False
    if np.shape(call["y_true"])[0] > MOST_ROWS:
        return None
    tables = metrics.multilabel_confusion_matrix(
        call["y_true"],
        call["y_pred"],
        sample_weight=call["sample_weight"],
        labels=[call["pos_label"]] if average == "binary" else call["labels"],
        samplewise=average == "samples",
    )
    if average == "micro":
        tables = tables.sum(axis=0, keepdims=True)
    has_no_hit, is_predicted, is_present = tables[:, 1, 1] == 0, tables[:, 0, 1] > 0, tables[:, 1, 0] > 0
    if fallback == 1:
        return bool((has_no_hit & is_predicted & is_present).any())
    return bool((has_no_hit & (is_present if average == "weighted" else is_present | is_predicted)).any())


def harmless():
    expect_equal(metrics.f1_score([0, 1], [1, 0], zero_division=0), 0.0)
    expect_equal(metrics.f1_score([0, 1], [0, 0], zero_division=1), 0.0)
    expect_equal(metrics.f1_score([0, 0], [0, 0], zero_division=1), 1.0)
    expect_equal(metrics.precision_score([0, 1], [1, 0], zero_division=1), 0.0)
