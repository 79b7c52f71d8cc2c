"""Networks to ONNX and back, so that a stored model can both speak and be adapted."""

import io
import warnings
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import onnx
import torch
from onnx import helper, numpy_helper

from articulatory.core.errors import InputError
from synth.onnx.runtime import open_session, session_options

_HALF = ".half"


def export(network: torch.nn.Module, inputs: dict[str, torch.Tensor], path: Path) -> None:
    """Write the network with its matrices in 16 bits, which halves the file; it still computes in 32."""
    buffer = io.BytesIO()
    with warnings.catch_warnings(action="ignore"):
        torch.onnx.export(
            network.cpu().eval(),
            tuple(inputs.values()),
            buffer,  # type: ignore[arg-type]
            input_names=list(inputs),
            output_names=["output"],
            dynamic_axes={name: {0: f"{name}_rows"} for name in [*inputs, "output"]},
            opset_version=20,
            do_constant_folding=False,  # keeps the weights' names
            dynamo=False,
        )
    write_network(buffer.getvalue(), path)


def write_network(graph: bytes, path: Path) -> None:
    """Constants are folded here, which leaves a fifth of torch's nodes to load at each start."""
    with TemporaryDirectory() as folder:
        options = session_options()
        options.optimized_model_filepath = str(Path(folder, "folded.onnx"))
        open_session(graph, options)
        model = onnx.load(options.optimized_model_filepath)
    for tensor in model.graph.initializer:
        if len(tensor.dims) >= 2 and tensor.data_type == onnx.TensorProto.FLOAT:
            name = tensor.name
            half = numpy_helper.to_array(tensor).astype(np.float16)
            tensor.CopyFrom(numpy_helper.from_array(half, name + _HALF))
            model.graph.node.insert(
                0, helper.make_node("Cast", [name + _HALF], [name], to=onnx.TensorProto.FLOAT)
            )
    used = {node.domain for node in model.graph.node}
    for unused in [each for each in model.opset_import if each.domain not in used]:
        model.opset_import.remove(unused)  # an older ONNX Runtime would refuse their versions
    model.graph.ClearField("value_info")
    for node in model.graph.node:
        node.doc_string = ""  # stack traces, with paths on the training machine
    path.write_bytes(model.SerializeToString())


def adopt_weights(network: torch.nn.Module, path: Path) -> None:
    """Start from an exported network's parameters. Its head is left out if it predicts other streams."""
    stored = {
        tensor.name.removesuffix(_HALF): numpy_helper.to_array(tensor)
        for tensor in onnx.load(path, load_external_data=False).graph.initializer
        if tensor.data_location != onnx.TensorProto.EXTERNAL
    }
    for name, parameter in network.named_parameters():
        if name in stored and stored[name].shape == parameter.shape:
            parameter.data.copy_(torch.tensor(stored[name]))
        elif "head" not in name.split("."):
            raise InputError(
                f"{path} is a network of another size, so training cannot start from it. "
                "Keep its model, members, width and depth, or use --set start=none."
            )
