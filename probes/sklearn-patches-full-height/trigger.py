"""Hurt when a patch has fewer positions along an axis than the overlap that is assumed."""

import numpy as np
from envcheck_probe import expect_close
from sklearn.feature_extraction import image


def hurt(call):
    sides = zip(np.shape(call["patches"])[1:3], call["image_size"][:2])
    return any(whole - patch + 1 < min(patch, (whole + 1) // 2) for patch, whole in sides)


def harmless():
    patches = image.extract_patches_2d(np.ones((3, 4)), (2, 2))
    expect_close(image.reconstruct_from_patches_2d(patches, (3, 4))[:, 0], [1.0, 1.0, 1.0])
