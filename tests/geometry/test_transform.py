import numpy as np
import pytest
from scipy.spatial.transform import Rotation

from goldpane.geometry import transform
from goldpane.geometry.decompose import decompose

ANGLES = np.array(
    [*np.random.default_rng(0).uniform(-180, 180, (50, 3)), (180, 0, 0), (90, 0, 180)]
)


def test_rotations_agree_with_scipy():
    expected = Rotation.from_euler("zxy", ANGLES[:, [2, 0, 1]], degrees=True)
    assert transform.euler_rotation(ANGLES) == pytest.approx(expected.as_matrix())
    assert transform.quaternion_rotation(3 * expected.as_quat()) == pytest.approx(
        expected.as_matrix()
    )


@pytest.mark.parametrize("scale", [(1, 2, 3), (1, -2, 3)])
def test_a_matrix_is_rebuilt_from_its_parts(scale):
    matrices = transform.placement((4, 5, 6), ANGLES, scale)
    position, quaternion, scales = decompose(matrices)
    assert transform.compose(
        position, transform.quaternion_rotation(quaternion), scales
    ) == pytest.approx(matrices)


def test_a_sheared_matrix_has_no_parts():
    with pytest.raises(ValueError, match="sheared"):
        decompose(
            (transform.placement(scale=(1, 3, 1)) @ transform.placement(rotation=(0, 0, 45)))[None]
        )
