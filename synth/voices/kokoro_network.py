"""Kokoro's ONNX graph, cut into its three stages, so that durations and pitch can be set between them."""

import logging
import shutil
from functools import cache, partial
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, TypeAlias

import onnxruntime

from articulatory.core.errors import InputError
from synth import hub
from synth.onnx.runtime import PROVIDERS, session_options

Sessions: TypeAlias = dict[str, onnxruntime.InferenceSession]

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
    """Cutting the graph takes over a second, so the stages are kept on disk, where there is room for them."""

    def __init__(self, path: Path) -> None:
        status = path.stat()
        version = f"{status.st_size}-{status.st_mtime_ns}-{onnxruntime.__version__}"
        kept = hub.models_folder() / "kokoro-stages" / version
        for way in (partial(_reopened, kept), partial(_cut_and_kept, path, kept)):
            try:
                self._sessions = way()
                return
            except InputError:
                raise
            except Exception as error:  # ONNX Runtime's errors share no narrower base class
                logging.getLogger(__name__).debug(f"{kept}: {error}")
        self._sessions = _cut(path, None)

    def __call__(self, stage: str, *inputs: Any) -> list[Any]:
        return self._sessions[stage].run(None, dict(zip(STAGES[stage][0], inputs, strict=True)))


def _reopened(folder: Path) -> Sessions:
    options = session_options(large=True)
    options.graph_optimization_level = onnxruntime.GraphOptimizationLevel.ORT_DISABLE_ALL  # it has been done
    return {
        stage: onnxruntime.InferenceSession(folder / f"{stage}.onnx", options, PROVIDERS) for stage in STAGES
    }


def _cut_and_kept(path: Path, kept: Path) -> Sessions:
    """Those of other versions go, and so does whatever a killed run left."""
    shutil.rmtree(kept.parent, ignore_errors=True)
    kept.parent.mkdir(parents=True, exist_ok=True)
    with TemporaryDirectory(dir=kept.parent) as folder:
        (draft := Path(folder, "draft")).mkdir()
        sessions = _cut(path, draft)
        draft.rename(kept)
    return sessions


def _cut(path: Path, folder: Path | None) -> Sessions:
    import onnx
    from google.protobuf.message import DecodeError

    from synth.voices.kokoro_graph import open_part

    try:
        model = onnx.load(path, format="protobuf", load_external_data=False)
    except DecodeError as error:
        raise InputError(f"{path}: damaged, or not an ONNX model. Delete it, and fetch it again.") from error
    made = {name for node in model.graph.node for name in node.output}
    if not all(made.issuperset(outputs) for _, outputs in STAGES.values()):
        raise InputError(f"{path} is not Kokoro 1.0. Delete it, and fetch it again.")
    sessions = {}
    for stage, ends in STAGES.items():
        options = session_options(large=True)
        # The last level would tie what is kept to this processor.
        options.graph_optimization_level = onnxruntime.GraphOptimizationLevel.ORT_ENABLE_EXTENDED
        if folder:
            options.optimized_model_filepath = str(folder / f"{stage}.onnx")
            options.add_session_config_entry(
                "session.optimized_model_external_initializers_file_name", f"{stage}.weights"
            )
        sessions[stage] = open_part(model, *ends, options)
    return sessions


@cache
def load_network(path: Path) -> KokoroNetwork:
    """All of Kokoro's voices share one."""
    return KokoroNetwork(path)
