"""Running an exported network, without torch."""

from pathlib import Path
from typing import Any

import onnxruntime

from articulatory.core.arrays import Floats
from articulatory.core.errors import InputError
from articulatory.core.parallel import cores

PROVIDERS = ["CPUExecutionProvider"]


def session_options(*, large: bool = False) -> onnxruntime.SessionOptions:
    """A small network runs on one thread, and sentences are spread over the cores instead.

    Only a `large` one gains from more threads, and from further optimisation, which takes long to load.
    """
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = min(cores(), 4) if large else 1
    options.add_session_config_entry("session.intra_op.allow_spinning", "0")
    options.log_severity_level = 4
    options.enable_mem_pattern = False  # every sentence has another length
    if not large:
        options.graph_optimization_level = onnxruntime.GraphOptimizationLevel.ORT_ENABLE_BASIC
    return options


def open_session(
    graph: bytes, options: onnxruntime.SessionOptions, *, own: bool = False
) -> onnxruntime.InferenceSession:
    """A graph is this package's `own` if it was built here, with its weights given in the options."""
    # Before 1.24, the newest for Intel Macs, weights are read from any file that a graph names.
    if not own and [*map(int, onnxruntime.__version__.split(".")[:2])] < [1, 24] and b"location" in graph:
        raise ValueError("its weights lie in another file, which needs ONNX Runtime 1.24")
    return onnxruntime.InferenceSession(graph, options, PROVIDERS)


class OnnxNetwork:
    """One ONNX file."""

    def __init__(self, path: Path) -> None:
        self.path, options = path, session_options()
        # An ONNX file may name other files that hold its weights; they must lie beside it.
        options.add_session_config_entry(
            "session.model_external_initializers_file_folder_path", str(path.parent)
        )
        graph = path.read_bytes()
        try:
            self.session = open_session(graph, options)
        except Exception as error:  # ONNX Runtime's errors share no narrower base class
            raise InputError(f"{path} is damaged: it is not a network that can be run.") from error

    def __call__(self, *inputs: Any) -> Floats:
        names = [argument.name for argument in self.session.get_inputs()]
        return self.session.run(None, dict(zip(names, inputs, strict=True)))[0]
