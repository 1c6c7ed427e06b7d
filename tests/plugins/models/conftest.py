import pytest

from textcomp.kernels.jit import Kernel


@pytest.fixture(params=["interpreted", "compiled"])
def either_mode(request, monkeypatch):
    def call(kernel, *arguments, work):
        return (kernel.native() if request.param == "compiled" else kernel.function)(*arguments)

    monkeypatch.setattr(Kernel, "__call__", call)
