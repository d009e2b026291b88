"""Keeping the numerical libraries to one thread each."""

import os


def use_one_thread() -> None:
    """The arrays are too small to gain from more, and idle pools spin on other nodes' cores.

    It has to be called before NumPy and OpenCV are imported.
    """
    for variable in ("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "OPENCV_FOR_THREADS_NUM"):
        os.environ.setdefault(variable, "1")
