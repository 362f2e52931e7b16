import numpy as np
import pytest
from scipy import ndimage

from goldpane.image.clusters import label


@pytest.mark.parametrize("shape", [(1, 1), (1, 40), (40, 1), (7, 2), (150, 200)])
@pytest.mark.parametrize("density", [0, 0.1, 0.41, 0.7, 1])
def test_labels_agree_with_scipy(shape, density):
    mask = np.random.default_rng(0).random(shape) < density
    theirs, _ = ndimage.label(mask, np.ones((3, 3)))
    np.testing.assert_array_equal(label(mask), theirs[mask] - 1)
