"""Large weights of a graph that is built here. Inside it, they would be copied four more times on loading."""

import numpy as np
from onnx import TensorProto, helper
from onnxruntime import InferenceSession, OrtValue, SessionOptions

from articulatory.core.arrays import Floats
from synth.onnx.runtime import open_session


class ExternalWeights:
    def __init__(self) -> None:
        self._values: dict[str, OrtValue] = {}

    def add(self, name: str, values: Floats) -> TensorProto:
        """The initializer that stands for these values in the graph."""
        self._values[name] = OrtValue.ortvalue_from_numpy(np.ascontiguousarray(values))
        kind = helper.np_dtype_to_tensor_dtype(values.dtype)
        stub = TensorProto(name=name, dims=values.shape, data_type=kind, data_location=TensorProto.EXTERNAL)
        stub.external_data.add(key="location", value="given")
        return stub

    def open(self, graph: bytes, options: SessionOptions) -> InferenceSession:
        options.add_external_initializers(list(self._values), list(self._values.values()))
        return open_session(graph, options, own=True)
