"""The public API against its snapshot. `DRILLMASTER_RENEW=1` renews it."""

import dataclasses
import enum
import inspect
import os
from pathlib import Path

import drillmaster
import drillmaster.gym

SNAPSHOT = Path(__file__).with_name("api.txt")


def parameters(function):
    # Annotations are left out, since their text changes with NumPy's version.
    signature = inspect.signature(function)
    bare = [it.replace(annotation=it.empty) for it in signature.parameters.values()]
    return str(inspect.Signature(bare))


def members(kind):
    if dataclasses.is_dataclass(kind):
        yield from (field.name for field in dataclasses.fields(kind))
    if issubclass(kind, enum.Enum):
        yield from kind.__members__
        return
    for name, member in vars(kind).items():
        # Users have no native objects, so a constructor that takes one is not theirs to call.
        if name == "__init__" and "_native." in str(member.__annotations__):
            continue
        if name in ("__init__", "__call__") or not name.startswith("_"):
            is_method = inspect.isroutine(member) and callable(getattr(kind, name))
            yield name + (parameters(getattr(kind, name)) if is_method else "")


def lines(module):
    for name in module.__all__:
        item, path = getattr(module, name), f"{module.__name__}.{name}"
        yield path + (parameters(item) if inspect.isfunction(item) else "")
        if inspect.isclass(item):
            yield from (
                f"{path}.{it}" for it in members(item) if not it.startswith("_") or "(" in it
            )


def test_the_api_is_as_promised():
    found = sorted({*lines(drillmaster), *lines(drillmaster.gym)})
    if os.environ.get("DRILLMASTER_RENEW"):
        SNAPSHOT.write_text("\n".join(found) + "\n")
    assert found == SNAPSHOT.read_text().splitlines()
