"""A small vocabulary for writing ONNX graphs."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
from onnx import NodeProto, TensorProto, helper, numpy_helper

from dictate.acoustic.parakeet.weights import WEIGHTS_FILE, WeightWriter
from dictate.arrays import Array, Floats

_CONTRIB = "com.microsoft"
_CONTRIB_OPERATORS = {"DynamicQuantizeMatMul", "QuickGelu"}
_IR_VERSION = 8
_OPSET = 17

Shape = Sequence[int | str]


def quantise_rows(matrix: Floats) -> tuple[Array, Floats]:
    """Signed bytes, and for each row the scale that restores it."""
    peaks = np.maximum(matrix.max(axis=1), -matrix.min(axis=1))
    scales = (np.maximum(peaks, 1e-20) / 127).astype(np.float32)
    scaled = matrix / scales[:, None]
    return np.rint(scaled, out=scaled).astype(np.int8), scales


class Graph:
    """Values are known by name. Each method adds operators and returns its result's name."""

    def __init__(self, weights: WeightWriter) -> None:
        self._weights = weights
        self._nodes: list[NodeProto] = []
        self._constants: list[TensorProto] = []

    def op(self, operator: str, *inputs: str, **attributes: Any) -> str:
        output = f"{operator}.{len(self._nodes)}"
        domain = _CONTRIB if operator in _CONTRIB_OPERATORS else None
        self._nodes.append(
            helper.make_node(operator, inputs, [output], domain=domain, **attributes)
        )
        return output

    def split(self, value: str, parts: int) -> list[str]:
        """Equal parts of the last axis."""
        outputs = [f"Split.{len(self._nodes)}.{part}" for part in range(parts)]
        self._nodes.append(helper.make_node("Split", [value], outputs, axis=-1))
        return outputs

    def integers(self, *values: int) -> str:
        name = f"integers.{len(self._constants)}"
        self._constants.append(numpy_helper.from_array(np.array(values, np.int64), name))
        return name

    def weight(self, name: str, array: Array) -> str:
        place = self._weights.add(name, array)
        tensor = TensorProto(
            name=name,
            dims=array.shape,
            data_type=helper.np_dtype_to_tensor_dtype(array.dtype),
            data_location=TensorProto.EXTERNAL,
        )
        where = {"location": WEIGHTS_FILE, "offset": place.offset, "length": place.size_bytes}
        for key, value in where.items():
            tensor.external_data.add(key=key, value=str(value))
        self._constants.append(tensor)
        return name

    def reshape(self, value: str, *shape: int) -> str:
        return self.op("Reshape", value, self.integers(*shape))

    def transpose(self, value: str, *axes: int) -> str:
        return self.op("Transpose", value, perm=axes)

    def swish(self, value: str) -> str:
        return self.op("QuickGelu", value, alpha=1.0)

    def linear(self, name: str, value: str, matrix: Floats, bias: Floats | None = None) -> str:
        """An int8 product with `matrix`, which is [output][input]."""
        quantised, scales = quantise_rows(matrix)
        inputs = [
            value,
            self.weight(f"{name}.matrix", quantised.T),
            self.weight(f"{name}.scales", scales),
        ]
        if bias is not None:
            inputs += ["", self.weight(f"{name}.bias", bias)]
        return self.op("DynamicQuantizeMatMul", *inputs)

    def serialise(self, inputs: Mapping[str, Shape], outputs: Sequence[str]) -> bytes:
        """All inputs and outputs are float."""
        graph = helper.make_graph(
            self._nodes,
            "parakeet",
            [helper.make_tensor_value_info(n, TensorProto.FLOAT, s) for n, s in inputs.items()],
            [helper.make_tensor_value_info(name, TensorProto.FLOAT, None) for name in outputs],
            self._constants,
        )
        opsets = [helper.make_opsetid("", _OPSET), helper.make_opsetid(_CONTRIB, 1)]
        model = helper.make_model(graph, opset_imports=opsets, ir_version=_IR_VERSION)
        return model.SerializeToString()
