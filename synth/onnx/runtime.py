"""Running an exported network, without torch."""

from pathlib import Path
from typing import Any

from articulatory.core.arrays import Floats
from articulatory.core.errors import InputError


class OnnxNetwork:
    """One ONNX file, run on one thread: sentences are spread over the cores instead."""

    def __init__(self, path: Path) -> None:
        import onnxruntime

        self.path = path
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = 1
        # Further optimisation takes longer to load, and runs these networks no faster.
        options.graph_optimization_level = onnxruntime.GraphOptimizationLevel.ORT_ENABLE_BASIC
        options.log_severity_level = 4
        options.enable_mem_pattern = False  # every sentence has another length
        # An ONNX file may name other files that hold its weights; they must lie beside it.
        options.add_session_config_entry(
            "session.model_external_initializers_file_folder_path", str(path.parent)
        )
        data = path.read_bytes()
        try:
            self.session = onnxruntime.InferenceSession(data, options, providers=["CPUExecutionProvider"])
        except Exception as error:  # ONNX Runtime's errors share no narrower base class
            raise InputError(f"{path} is damaged: it is not a network that can be run.") from error

    def __call__(self, *inputs: Any) -> Floats:
        names = [argument.name for argument in self.session.get_inputs()]
        return self.session.run(None, dict(zip(names, inputs, strict=True)))[0]
