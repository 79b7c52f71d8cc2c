"""Kokoro's ONNX graph, cut into its three stages, so that durations and pitch can be set between them."""

from functools import cache
from pathlib import Path
from typing import Any

from articulatory.core.errors import InputError

SAMPLE_RATE = 24_000
STEP = 0.025  # seconds; durations are whole steps, and pitch and loudness have two values in each

_STYLE = "style"
# Each stage's inputs and outputs, by the names of the graph's tensors.
STAGES = {
    "encode": (
        ["input_ids", _STYLE],
        [
            "/encoder/predictor/ReduceSum_output_0",  # (1, tokens) steps
            "/encoder/Transpose_output_0",  # (1, size, tokens) for the prosody
            "/encoder/text_encoder/Transpose_2_output_0",  # (1, size, tokens) for the sound
        ],
    ),
    "intone": (
        ["/encoder/MatMul_output_0", _STYLE],
        ["/encoder/Reshape_output_0", "/encoder/Reshape_1_output_0"],  # (1, 2 * steps) Hz, and loudness
    ),
    "decode": (
        ["/encoder/MatMul_1_output_0", "/encoder/Reshape_output_0", "/encoder/Reshape_1_output_0", _STYLE],
        ["waveform"],
    ),
}


class KokoroNetwork:
    def __init__(self, path: Path) -> None:
        import onnx
        from google.protobuf.message import DecodeError

        from synth.voices.kokoro_graph import open_part

        try:
            model = onnx.load(path, format="protobuf", load_external_data=False)
        except DecodeError as error:
            raise InputError(
                f"{path}: damaged, or not an ONNX model. Delete it, and fetch it again."
            ) from error
        made = {name for node in model.graph.node for name in node.output}
        if not all(made.issuperset(outputs) for _, outputs in STAGES.values()):
            raise InputError(f"{path} is not Kokoro 1.0. Delete it, and fetch it again.")
        self._sessions = {stage: open_part(model, *ends) for stage, ends in STAGES.items()}

    def __call__(self, stage: str, *inputs: Any) -> list[Any]:
        return self._sessions[stage].run(None, dict(zip(STAGES[stage][0], inputs, strict=True)))


@cache
def load_network(path: Path) -> KokoroNetwork:
    """All of Kokoro's voices share one."""
    return KokoroNetwork(path)
