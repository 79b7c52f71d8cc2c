"""The first layers of Whisper's encoder (Radford et al. 2023), as an ONNX graph built from its weights.

It needs neither torch nor a converted copy on disk. Whisper learned from noisy speech, and always hears 30 s.
Here it hears only the sound itself, and attends to a sample of the silence that would follow it.
"""

from functools import cache
from pathlib import Path
from typing import Any

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from onnx import TensorProto, helper, numpy_helper
from safetensors import SafetensorError, safe_open

from articulatory.core.arrays import Floats
from articulatory.core.errors import EnvironmentFault
from synth.hub import fetch
from synth.onnx.runtime import session_options
from synth.onnx.weights import ExternalWeights

REPOSITORY, WEIGHTS = "openai/whisper-small", "model.safetensors"
SAMPLE_RATE = 16_000
HOP, WINDOW, BANDS = 320, 400, 80  # a step's samples, which make two spectra; a spectrum's samples and bands
STEP_RATE = SAMPLE_RATE // HOP
WIDTH, HEADS = 768, 12
LAYERS = (6, 8)  # whose outputs are kept; the earlier ones know little of phones
FEATURES = len(LAYERS) * WIDTH + 2 * BANDS
LEVEL, SILENT = 0.05, -0.7  # the sound's RMS, and the spectra's floor at that level
SILENT_STEPS = slice(500, None, 8)
LARGEST_WEIGHT = 63  # of 127: without VNNI, an x86 processor's sums of larger products would overflow
_MICROSOFT = "com.microsoft"


def _mel_filters() -> Floats:
    """(frequencies, BANDS) triangles of equal area on Slaney's scale, which is linear up to 1 kHz."""
    mels = np.linspace(0, 15 + 27 * np.log(SAMPLE_RATE / 2000) / np.log(6.4), BANDS + 2)
    corners = sliding_window_view(np.where(mels < 15, mels * 200 / 3, 1000 * 6.4 ** ((mels - 15) / 27)), 3)
    hertz = np.fft.rfftfreq(WINDOW, 1 / SAMPLE_RATE)
    return np.column_stack([np.interp(hertz, each, [0, 2 / np.ptp(each), 0]) for each in corners])


_FILTERS = _mel_filters()


def log_mel(samples: Floats) -> Floats:
    """(2 * steps, BANDS) as Whisper takes them, with the sound brought to LEVEL."""
    level = LEVEL * (samples - samples.mean()) / (samples.std() + 1e-9)
    padded = np.pad(level, (WINDOW // 2, WINDOW // 2 + HOP // 2), "reflect")
    windows = sliding_window_view(padded, WINDOW)[:: HOP // 2][: 2 * (len(samples) // HOP + 1)]
    power = np.square(np.abs(np.fft.rfft(windows * np.hanning(WINDOW + 1)[:-1])))
    logs = np.log10((power @ _FILTERS).clip(1e-10))
    return (logs.clip(logs.max() - 8) / 4 + 1).astype(np.float32)


class _Graph:
    """Values are named by strings; each method adds nodes and gives the name of its result."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self.nodes: list = []
        self.constants: list = []
        self.matrices = ExternalWeights()

    def __getitem__(self, name: str) -> Floats:
        # The file is mapped while it is open, and all that was read of it would stay in memory.
        with safe_open(self.path, "numpy") as weights:
            return weights.get_tensor(f"model.encoder.{name}")

    def op(self, kind: str, *inputs: Any, **attributes: Any) -> str:
        names = [each if isinstance(each, str) else self._constant(each) for each in inputs]
        self.nodes.append(helper.make_node(kind, names, [f"v{len(self.nodes)}"], **attributes))
        return self.nodes[-1].output[0]

    def _constant(self, values: Any) -> str:
        name = f"c{len(self.constants)}"
        if np.ndim(values) < 2:
            self.constants.append(numpy_helper.from_array(np.asarray(values), name))
        else:
            self.constants.append(self.matrices.add(name, values))
        return name

    def linear(self, rows: str, name: str) -> str:
        """In 8 bits, which is three times as fast, and changes the features by 6 % of their spread."""
        matrix = self[f"{name}.weight"]
        bias = np.zeros(len(matrix), np.float32) if name.endswith("k_proj") else self[f"{name}.bias"]
        units = np.abs(matrix).max(axis=1) / LARGEST_WEIGHT
        whole = np.rint(np.divide(matrix, units[:, None], matrix), matrix).astype(np.int8).T
        # A few rows are far larger than the rest, so each has its own scale.
        sizes = self.op("ReduceMax", self.op("Abs", rows), [1])
        product = self.op(
            "DynamicQuantizeMatMul", self.op("Div", rows, sizes), whole, units, domain=_MICROSOFT
        )
        return self.op("Add", self.op("Mul", product, sizes), bias)

    def normed(self, rows: str, norm: str, *names: str) -> list[str]:
        """Linear layers after a layer norm."""
        rows = self.op("LayerNormalization", rows, self[f"{norm}.weight"], self[f"{norm}.bias"])
        return [self.linear(rows, name) for name in names]


def _transformer_layer(graph: _Graph, rows: str, layer: int) -> tuple[str, str, str]:
    """Its output, keys and values. It also attends to the graph's inputs of further keys and values."""
    name = f"layers.{layer}"
    parts = graph.normed(rows, f"{name}.self_attn_layer_norm", *(f"{name}.self_attn.{x}_proj" for x in "qkv"))
    queries, keys, values = (
        graph.op("Transpose", graph.op("Reshape", part, [0, HEADS, -1]), perm=order)
        for part, order in zip(parts, ([1, 0, 2], [1, 2, 0], [1, 0, 2]), strict=True)
    )
    queries = graph.op("Mul", queries, np.float32((WIDTH / HEADS) ** -0.5))
    shares = graph.op(
        "Softmax", graph.op("MatMul", queries, graph.op("Concat", keys, f"keys{layer}", axis=2))
    )
    mixed = graph.op("MatMul", shares, graph.op("Concat", values, f"values{layer}", axis=1))
    mixed = graph.op("Reshape", graph.op("Transpose", mixed, perm=[1, 0, 2]), [0, -1])
    rows = graph.op("Add", rows, graph.linear(mixed, f"{name}.self_attn.out_proj"))
    inner = graph.op("Gelu", *graph.normed(rows, f"{name}.final_layer_norm", f"{name}.fc1"))
    return graph.op("Add", rows, graph.linear(inner, f"{name}.fc2")), keys, values


def _model(graph: _Graph) -> bytes:
    rows = graph.op("Unsqueeze", graph.op("Transpose", "spectra"), [0])
    for stride in (1, 2):
        kernel, bias = (graph[f"conv{stride}.{part}"] for part in ("weight", "bias"))
        rows = graph.op("Gelu", graph.op("Conv", rows, kernel, bias, pads=[1, 1], strides=[stride]))
    rows = graph.op("Add", graph.op("Transpose", graph.op("Squeeze", rows, [0])), "positions")
    kept, inputs, outputs = [], ["spectra", "positions"], []
    for layer in range(max(LAYERS)):
        rows, *attended = _transformer_layer(graph, rows, layer)
        inputs += [f"keys{layer}", f"values{layer}"]
        outputs += attended
        if layer + 1 in LAYERS:
            kept.append(graph.op("LayerNormalization", rows, np.ones(WIDTH, np.float32)))
    features = graph.op("Concat", *kept, graph.op("Reshape", "spectra", [-1, 2 * BANDS]), axis=1)
    given, made = (
        [helper.make_tensor_value_info(name, TensorProto.FLOAT, None) for name in names]
        for names in (inputs, [features, *outputs])
    )
    built = helper.make_graph(graph.nodes, "whisper", given, made, graph.constants)
    sets = [helper.make_opsetid("", 20), helper.make_opsetid(_MICROSOFT, 1)]
    return helper.make_model(built, opset_imports=sets, ir_version=10).SerializeToString()


class Encoder:
    """Runs on one thread, and may be called from several."""

    def __init__(self, path: Path) -> None:
        graph = _Graph(path)
        try:
            model, self._positions = _model(graph), graph["embed_positions.weight"]
        except SafetensorError as error:
            raise EnvironmentFault(f"{path} is damaged ({error}). Delete it, to fetch it again.") from error
        self._session = graph.matrices.open(model, session_options())
        self._inputs = [each.name for each in self._session.get_inputs()]
        none = np.zeros((HEADS, 0, WIDTH // HEADS), np.float32)
        late = self._positions[SILENT_STEPS]
        silence = np.full((2 * len(late), BANDS), SILENT, np.float32)
        _, *self._silence = self._run(silence, late, *[none.swapaxes(1, 2), none] * max(LAYERS))

    def _run(self, *inputs: Floats) -> list[Floats]:
        return self._session.run(None, dict(zip(self._inputs, inputs, strict=True)))

    def __call__(self, samples: Floats) -> Floats:
        """(steps, FEATURES) for up to 30 s at SAMPLE_RATE. Step i is centred on sample i * HOP."""
        spectra = log_mel(samples)
        return self._run(spectra, self._positions[: len(spectra) // 2], *self._silence)[0]


@cache
def encoder() -> Encoder:
    """Its weights are fetched at first use."""
    return Encoder(fetch(REPOSITORY, WEIGHTS))
