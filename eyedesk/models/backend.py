"""Sets TensorFlow up, and turns its functions into ONNX models. Import this before TensorFlow."""

import os
from collections.abc import Callable, Sequence
from typing import Any

os.environ.setdefault("TF_CPP_MIN_LOG_LEVEL", "3")
os.environ.setdefault("TF_NUM_INTEROP_THREADS", "1")  # handing tiny operations between threads is a loss
os.environ.setdefault("TF_ENABLE_ONEDNN_OPTS", "0")  # slower for layers this small, and not repeatable


def to_onnx(function: Callable[..., Any], signature: Sequence[Any]) -> bytes:
    """Convert a TensorFlow function to an ONNX model."""
    import tensorflow as tf
    import tf2onnx

    traced = tf.function(function, autograph=False)
    model, _ = tf2onnx.convert.from_function(traced, input_signature=signature, opset=17)
    return _with_stable_names(model).SerializeToString()


def _with_stable_names(model: Any) -> Any:
    """tf2onnx numbers and orders its nodes differently on each run; equal weights should give equal files."""
    graph = model.graph
    makers = {output: node for node in graph.node for output in node.output}
    constants = {tensor.name: tensor for tensor in graph.initializer}
    names = {graph.input[0].name: "features"}
    nodes, tensors = [], []

    def visit(name: str) -> None:
        if name in names:
            return
        if name in makers:
            for source in makers[name].input:
                visit(source)
            nodes.append(makers[name])
        else:
            tensors.append(constants[name])
        for output in makers[name].output if name in makers else [name]:
            names[output] = f"value_{len(names)}"

    visit(graph.output[0].name)
    for node in nodes:
        node.name = ""
        node.input[:], node.output[:] = [names[n] for n in node.input], [names[n] for n in node.output]
    for value in (*tensors, graph.input[0], graph.output[0]):
        value.name = names[value.name]
    for value in (graph.input[0], graph.output[0]):
        value.type.tensor_type.shape.dim[0].dim_param = "rows"
    model.graph.CopyFrom(
        type(graph)(name="ensemble", node=nodes, initializer=tensors, input=graph.input, output=graph.output)
    )
    return model
