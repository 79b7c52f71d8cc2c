"""Surgery on Kokoro's ONNX graph: cutting out a part, and putting quicker nodes for slow ones."""

import onnx
from onnx import NodeProto, TensorProto, helper, numpy_helper
from onnxruntime import InferenceSession, SessionOptions

from synth.onnx.weights import ExternalWeights

LARGE = 4096  # bytes; ONNX Runtime reads smaller tensors, such as shapes, while it checks the graph
# An adaptive instance norm from its end: each node, and the input by which the one before it comes.
_NORM = (("Add", 0), ("Mul", 1), ("Div", 0), ("Sub", 0))


def open_part(
    model: onnx.ModelProto, inputs: list[str], outputs: list[str], options: SessionOptions
) -> InferenceSession:
    """The nodes and weights that lead from these tensors to those, ready to run."""
    makers = {name: node for node in model.graph.node for name in node.output}
    needed, nodes = set(outputs), []
    for original in reversed(model.graph.node):
        if any(name in needed and name not in inputs for name in original.output):
            for node in reversed(_fused_norm(original, makers)):
                nodes.append(node)
                needed.update(node.input)
    part = onnx.ModelProto(ir_version=model.ir_version, opset_import=model.opset_import)
    part.graph.node.extend(reversed(nodes))
    for ends, names in ((part.graph.input, inputs), (part.graph.output, outputs)):
        for name in names:
            kind = TensorProto.INT64 if name == "input_ids" else TensorProto.FLOAT
            ends.append(helper.make_tensor_value_info(name, kind, None))
    weights = ExternalWeights()
    for tensor in (each for each in model.graph.initializer if each.name in needed):
        values = numpy_helper.to_array(tensor)
        part.graph.initializer.append(tensor if values.nbytes < LARGE else weights.add(tensor.name, values))
    return weights.open(part.SerializeToString(), options)


def _fused_norm(last: NodeProto, makers: dict[str, NodeProto]) -> list[NodeProto]:
    """The node itself or, if it ends an instance norm that is spelled out in nine, ONNX's own operator."""
    chain = [last]
    for kind, way in _NORM:
        if chain[-1].op_type != kind or "/adain" not in chain[-1].name or chain[-1].input[way] not in makers:
            return [last]
        chain.append(makers[chain[-1].input[way]])
    (out,), shift, scale, signal = last.output, last.input[1], chain[1].input[0], chain[3].input[0]
    flat = [f"{out}.scale", f"{out}.shift"]
    return [
        *(helper.make_node("Squeeze", [name], [to]) for name, to in zip((scale, shift), flat, strict=True)),
        helper.make_node("InstanceNormalization", [signal, *flat], [out]),
    ]
