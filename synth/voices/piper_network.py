"""Opening a Piper model so that the same phonemes always give the same sound."""

from pathlib import Path

import numpy as np
import onnx
import onnxruntime
from google.protobuf.message import DecodeError
from onnx import helper, numpy_helper
from onnxruntime.capi import onnxruntime_pybind11_state as onnx_errors

from articulatory.core.errors import InputError
from synth.onnx.runtime import open_session, session_options

NOISE_SIZE = 65_537  # a prime, so that no channel's noise repeats another's in step


def repeatable_session(path: Path) -> onnxruntime.InferenceSession:
    """The model draws noise on every run. Here it reads its noise from a fixed table instead."""
    try:
        model = onnx.load(path, format="protobuf", load_external_data=False)
        _fix_noise(model.graph)
        session = open_session(model.SerializeToString(), session_options(large=True))
    except (
        DecodeError,
        ValueError,
        onnx_errors.InvalidArgument,
        onnx_errors.InvalidGraph,
        onnx_errors.Fail,
    ) as error:
        raise InputError(f"{path}: damaged, or not an ONNX model. Download it again.") from error
    if "input_lengths" not in {given.name for given in session.get_inputs()}:
        raise InputError(f"{path}: an ONNX model, but not a Piper voice.")
    return session


def _fix_noise(graph: onnx.GraphProto) -> None:
    noise = np.random.default_rng(0).standard_normal(NOISE_SIZE, np.float32)
    constants = {
        "noise": noise,
        "noise.0": np.array(0),
        "noise.1": np.array(1),
        "noise.size": np.array(NOISE_SIZE),
    }
    graph.initializer.extend(numpy_helper.from_array(value, name) for name, value in constants.items())
    for index in reversed(range(len(graph.node))):
        if (node := graph.node[index]).op_type == "RandomNormalLike":
            (like,), (name,) = node.input, node.output
            steps = [
                ("Size", [like], f"{name}.count"),
                ("Range", ["noise.0", f"{name}.count", "noise.1"], f"{name}.range"),
                ("Mod", [f"{name}.range", "noise.size"], f"{name}.places"),
                ("Gather", ["noise", f"{name}.places"], f"{name}.values"),
                ("Shape", [like], f"{name}.shape"),
                ("Reshape", [f"{name}.values", f"{name}.shape"], name),
            ]
            del graph.node[index]
            for kind, inputs, output in reversed(steps):
                graph.node.insert(index, helper.make_node(kind, inputs, [output]))
