"""Primitives compressed with KHR_draco_mesh_compression, through the optional DracoPy."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from goldpane.errors import GoldpaneError
from goldpane.geometry.arrays import Ints
from goldpane.gltf import spec
from goldpane.gltf.document import Document


def compressed(document: Document, primitive: spec.Primitive) -> spec.Draco | None:
    """None also where the file holds the primitive uncompressed as well, which needs no decoder."""
    draco = document.extension(primitive, spec.DRACO, spec.Draco)
    if draco is None or spec.DRACO in document.json.get("extensionsRequired", ()):
        return draco
    positions = document.entry("accessors", primitive.attributes["POSITION"], spec.Accessor)
    return draco if positions.buffer_view is None else None


def decompress(document: Document, draco: spec.Draco) -> tuple[dict[str, NDArray[Any]], Ints]:
    """The attributes by name, in their stored types, and the corners of the triangles."""
    try:
        import DracoPy
    except ImportError:
        raise GoldpaneError(
            f"{document.name} is compressed with Draco ({spec.DRACO}), and no decoder is installed",
            "Install one with `pip install DracoPy` (goldpane's extra 'draco').",
        ) from None
    data = bytes(document.view(draco.buffer_view))
    try:
        mesh = DracoPy.decode(data)
        attributes = {
            name: np.array(mesh.get_attribute_by_unique_id(number)["data"])
            for name, number in draco.attributes.items()
        }
        corners = np.array(mesh.faces, np.uint32).ravel()
    except Exception as error:  # DracoPy's errors share no other base.
        raise document.damaged(f"its Draco data cannot be decoded ({error})") from error
    return attributes, corners
