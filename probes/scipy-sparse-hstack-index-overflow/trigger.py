"""Hurt when every block has 32-bit indices, and an entry lands beyond the last position that those can hold."""

from envcheck_probe import expect_equal
from scipy import sparse

LIMIT = 2**31 - 1


def hurt(call):
    blocks, axis = call["blocks"], call["axis"]
    if sum(block.shape[axis] for block in blocks) <= LIMIT or any(block.indptr.itemsize > 4 for block in blocks):
        return False
    offset = 0
    for block in blocks:
        if block.indices.size and offset + int(block.indices.max()) > LIMIT:
            return True
        offset += block.shape[axis]
    return False


def harmless():
    left = sparse.csr_matrix(([1.0], [0], [0, 1]), shape=(1, 2**30))
    right = sparse.csr_matrix(([2.0], [9], [0, 1]), shape=(1, 10))
    expect_equal(sparse.hstack([left, right], format="csr").indices, [0, 2**30 + 9])
