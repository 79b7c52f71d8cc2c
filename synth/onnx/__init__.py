"""Each network is written once, in torch, and runs from an ONNX file."""
