"""The early layers of wav2vec 2.0 (Baevski et al. 2020), as an ONNX graph built from its published weights.

It needs neither torch nor a converted copy on disk. It computes in 32 bits: with 8, the convolutions' output
is mostly rounding error, and the rest gains little speed.
"""

from functools import cache
from pathlib import Path
from typing import Any

import numpy as np
import onnxruntime
from onnx import TensorProto, helper, numpy_helper
from safetensors import SafetensorError, safe_open

from articulatory.core.arrays import Floats
from articulatory.core.errors import EnvironmentFault
from synth.hub import fetch

REPOSITORY, WEIGHTS = "facebook/wav2vec2-base-960h", "model.safetensors"
SAMPLE_RATE = 16_000
HOP, WINDOW = 320, 400  # samples
STEP_RATE = SAMPLE_RATE // HOP
WIDTH, HEADS = 768, 12
# The outputs of these layers are kept. Later ones know English words, and would correct a wrong sound.
LAYERS = (2, 4, 6)


class _Graph:
    """Values are named by strings; each method adds nodes and gives the name of its result."""

    def __init__(self, weights: Any) -> None:
        self.weights = weights
        self.nodes: list = []
        self.constants: list = []
        self.matrices: dict[str, onnxruntime.OrtValue] = {}  # kept out of the graph, to save copies

    def __getitem__(self, name: str) -> Floats:
        return self.weights.get_tensor(f"wav2vec2.{name}")

    def op(self, kind: str, *inputs: Any, **attributes: Any) -> str:
        names = [each if isinstance(each, str) else self._constant(each) for each in inputs]
        self.nodes.append(helper.make_node(kind, names, [f"v{len(self.nodes)}"], **attributes))
        return self.nodes[-1].output[0]

    def _constant(self, values: Any) -> str:
        name = f"c{len(self.constants)}"
        if np.ndim(values) < 2:
            self.constants.append(numpy_helper.from_array(np.asarray(values), name))
        else:
            self.matrices[name] = onnxruntime.OrtValue.ortvalue_from_numpy(np.ascontiguousarray(values))
            stub = TensorProto(name=name, dims=values.shape, data_type=TensorProto.FLOAT)
            stub.data_location = TensorProto.EXTERNAL
            stub.external_data.add(key="location", value=name)
            self.constants.append(stub)
        return name

    def linear(self, rows: str, name: str) -> str:
        return self.op("Add", self.op("MatMul", rows, self[f"{name}.weight"].T), self[f"{name}.bias"])

    def norm(self, rows: str, name: str) -> str:
        return self.op("LayerNormalization", rows, self[f"{name}.weight"], self[f"{name}.bias"])


def _convolutions(graph: _Graph, windows: str) -> str:
    """(steps, 512). Each convolution is one matrix product over its taps, side by side."""
    name = "feature_extractor.conv_layers"
    rows = graph.op("Gelu", graph.op("MatMul", windows, "filters"))
    for layer in range(1, 7):
        kernel = graph[f"{name}.{layer}.conv.weight"]
        taps = kernel.shape[2]
        shifted = [graph.op("Slice", rows, [tap], [tap + 1 - taps or 2**62], [0], [2]) for tap in range(taps)]
        matrix = kernel.T.reshape(-1, len(kernel))
        rows = graph.op("Gelu", graph.op("MatMul", graph.op("Concat", *shifted, axis=1), matrix))
    return rows


def _positions(graph: _Graph, rows: str) -> str:
    name = "encoder.pos_conv_embed.conv"
    direction = graph[f"{name}.weight_v"]
    kernel = graph[f"{name}.weight_g"] * direction / np.sqrt(np.square(direction).sum(axis=(0, 1)))
    channels = graph.op("Unsqueeze", graph.op("Transpose", rows), [0])
    found = graph.op("Conv", channels, kernel, graph[f"{name}.bias"], group=16, pads=[64, 63])
    return graph.op("Add", rows, graph.op("Gelu", graph.op("Transpose", graph.op("Squeeze", found, [0]))))


def _transformer_layer(graph: _Graph, rows: str, name: str) -> str:
    def heads(part: str, order: list[int]) -> str:
        values = graph.linear(rows, f"{name}.attention.{part}_proj")
        return graph.op("Transpose", graph.op("Reshape", values, [0, HEADS, -1]), perm=order)

    scores = graph.op("MatMul", heads("q", [1, 0, 2]), heads("k", [1, 2, 0]))
    shares = graph.op("Softmax", graph.op("Mul", scores, np.float32((WIDTH / HEADS) ** -0.5)))
    mixed = graph.op("Transpose", graph.op("MatMul", shares, heads("v", [1, 0, 2])), perm=[1, 0, 2])
    attended = graph.linear(graph.op("Reshape", mixed, [0, -1]), f"{name}.attention.out_proj")
    rows = graph.norm(graph.op("Add", rows, attended), f"{name}.layer_norm")
    inner = graph.op("Gelu", graph.linear(rows, f"{name}.feed_forward.intermediate_dense"))
    outer = graph.linear(inner, f"{name}.feed_forward.output_dense")
    return graph.norm(graph.op("Add", rows, outer), f"{name}.final_layer_norm")


def _model(graph: _Graph) -> bytes:
    rows = graph.norm(_convolutions(graph, "windows"), "feature_projection.layer_norm")
    rows = _positions(graph, graph.linear(rows, "feature_projection.projection"))
    layers = [graph.norm(rows, "encoder.layer_norm")]
    for layer in range(max(LAYERS)):
        layers.append(_transformer_layer(graph, layers[-1], f"encoder.layers.{layer}"))
    kept = graph.op("Concat", *(layers[layer] for layer in LAYERS), axis=1)
    *inputs, output = (
        helper.make_tensor_value_info(name, TensorProto.FLOAT, [None, None])
        for name in ("windows", "filters", kept)
    )
    sets = [helper.make_opsetid("", 20), helper.make_opsetid("com.microsoft", 1)]
    built = helper.make_graph(graph.nodes, "wav2vec2", inputs, [output], graph.constants)
    return helper.make_model(built, opset_imports=sets, ir_version=10).SerializeToString()


class Encoder:
    """Runs on one thread, and may be called from several."""

    def __init__(self, path: Path) -> None:
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = 1
        options.graph_optimization_level = onnxruntime.GraphOptimizationLevel.ORT_ENABLE_BASIC
        options.enable_mem_pattern = False
        try:
            with safe_open(path, "numpy") as weights:
                graph = _Graph(weights)
                first = "feature_extractor.conv_layers.0"
                self._filters = graph[f"{first}.conv.weight"][:, 0].T.astype(float)
                self._gain, self._bias = (graph[f"{first}.layer_norm.{part}"] for part in ("weight", "bias"))
                model = _model(graph)
        except SafetensorError as error:
            raise EnvironmentFault(f"{path} is damaged ({error}). Delete it, to fetch it again.") from error
        options.add_external_initializers(list(graph.matrices), list(graph.matrices.values()))
        self._session = onnxruntime.InferenceSession(model, options, providers=["CPUExecutionProvider"])

    def __call__(self, samples: Floats) -> Floats:
        """(steps, len(LAYERS) * WIDTH) for audio at SAMPLE_RATE. Step i is centred on sample i * HOP."""
        level = (samples - samples.mean()) / np.sqrt(samples.var() + 1e-12)
        padded = np.pad(level, WINDOW // 2, "reflect" if len(level) > 1 else "edge")
        windows = np.lib.stride_tricks.sliding_window_view(padded, len(self._filters))[::5]
        # The first layer is linear up to its normalisation over time, which so folds into its filters.
        variance = np.einsum("ic,ij,jc->c", self._filters, np.cov(windows.T, bias=True), self._filters)
        filters = self._filters * self._gain / np.sqrt(variance + 1e-5)
        inputs = {
            "windows": np.column_stack([windows, np.ones(len(windows))]),
            "filters": np.vstack([filters, self._bias - windows.mean(axis=0) @ filters]),
        }
        return self._session.run(None, {name: each.astype(np.float32) for name, each in inputs.items()})[0]


@cache
def encoder() -> Encoder:
    """Its weights are fetched at first use."""
    return Encoder(fetch(REPOSITORY, WEIGHTS))
