"""The two OCR networks that ship inside rapidocr's wheel, run directly.

Importing rapidocr itself would cost a second, log to the console, and download a model that it misses.
"""

import os
from functools import cache
from importlib.util import find_spec
from pathlib import Path
from typing import Any

import numpy as np

from replay.base.errors import UsageError
from replay.evidence.vision.foreground import Array

_RECOGNISER = "PP-OCRv6_rec_small.onnx"
_DETECTOR = "PP-OCRv6_det_small.onnx"
_FATAL_ONLY = 4


def recognise(rgb: Array) -> Array:
    """For each narrow column of a line that is 48 pixels high, the likelihood of each entry of `alphabet()`."""
    return np.asarray(_run(_RECOGNISER, rgb)[0])


def detect(rgb: Array) -> Array:
    """The likelihood that each pixel is in the core of a line of text. Both sides must be multiples of 32."""
    return np.asarray(_run(_DETECTOR, rgb)[0, 0])


@cache
def alphabet() -> tuple[str, ...]:
    """What the recogniser can output. The first entry stands for no character."""
    characters = _session(_RECOGNISER).get_modelmeta().custom_metadata_map["character"]
    return ("", *characters.removesuffix("\n").split("\n"), " ")


def _run(model: str, rgb: Array) -> Any:
    planes = rgb[:, :, ::-1].transpose(2, 0, 1).astype(np.float32, order="C") / 127.5 - 1
    return _session(model).run(None, {"x": planes[np.newaxis]})[0]


@cache
def _session(model: str) -> Any:
    # The import itself starts the telemetry, and writes a lasting device id under the home folder.
    os.environ["ORT_DISABLE_TELEMETRY"] = "1"
    import onnxruntime

    package = find_spec("rapidocr")
    path = Path(package.origin).parent / "models" / model if package and package.origin else None
    if path is None or not path.is_file():
        raise UsageError(f"the OCR model {model} is missing; run `pip install --force-reinstall android-replay`")
    onnxruntime.disable_telemetry_events()
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = options.inter_op_num_threads = 1
    options.log_severity_level = _FATAL_ONLY
    # An arena would hold on to the memory of the largest region for the life of the process.
    options.enable_cpu_mem_arena = model == _RECOGNISER
    return onnxruntime.InferenceSession(str(path), options, providers=["CPUExecutionProvider"])
