"""The numba type of a measure's term. Only compiled jobs import this module."""

from typing import Any

from numba import types
from numba.extending import NativeValue, models, register_model, unbox


class TermType(types.Dummy):
    """Its name says which term it is, so it carries no value."""


register_model(TermType)(models.OpaqueModel)


@unbox(TermType)
def _unbox(kind: TermType, term: Any, context: Any) -> NativeValue:
    return NativeValue(context.context.get_dummy_value())
