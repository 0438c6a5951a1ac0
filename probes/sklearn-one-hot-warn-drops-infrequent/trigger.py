"""Hurt when, with `handle_unknown="warn"`, an unknown category turns up in a feature that has an infrequent column."""

from envcheck_probe import expect_equal
from sklearn import preprocessing


def hurt(call):
    encoder = call["self"]
    if encoder.handle_unknown != "warn" or not encoder._infrequent_enabled:
        return False
    dropped = encoder._drop_idx_after_grouping
    for feature, columns in enumerate(encoder._default_to_infrequent_mappings):
        # The infrequent column is the last one. Where it is dropped, no column is the right answer.
        has_column = columns is not None and (dropped is None or dropped[feature] != columns.max())
        if has_column and not call["X_mask"][:, feature].all():
            return True
    return False


def harmless():
    for handling, category in (("warn", "b"), ("infrequent_if_exist", "new")):
        encoder = preprocessing.OneHotEncoder(handle_unknown=handling, min_frequency=2).fit([["a"], ["a"], ["b"]])
        expect_equal(encoder.transform([[category]]).toarray(), [[0.0, 1.0]])
