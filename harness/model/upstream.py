"""A user's own binaries of a suite, which run in place of the program that a workload builds."""

from typing import Any

from harness.model.fields import Text


def choose_implementation(tree: Any) -> Any:
    """Applies a program's `with_upstream` if it has an `upstream` directory, and drops it."""
    if not isinstance(tree, dict):
        return tree
    tree = dict(tree)
    changes = _mapping(tree.pop("with_upstream", None), "with_upstream")
    extra = _mapping(changes.pop("extra_params", None), "with_upstream.extra_params")
    if tree.get("upstream") is not None:
        tree |= changes
    if extra and isinstance(tree.get("params"), dict):
        params = tree["params"] = dict(tree["params"])
        for name in extra.keys() & params.keys():
            values, more = _listed(params[name]), _listed(extra[name])
            if tree.get("upstream") is None:
                _refuse_missing(name, values, more)
            elif _are_defaults(values, more):
                params[name] = [*values, *more]
    return tree


def _mapping(node: Any, key: str) -> dict[str, Any]:
    if not isinstance(node, dict | None):
        raise ValueError(f"`{key}` takes `key: value` pairs")
    return dict(node or {})


def _listed(node: Any) -> list[Any]:
    return node if isinstance(node, list) else [node]


def _are_defaults(values: list[Any], more: list[Any]) -> bool:
    """Values from another file, or from the command line, are the user's choice."""
    files = {value.file if isinstance(value, Text) else None for value in [*values, *more]}
    return len(files) == 1 and not any(value in more for value in values)


def _refuse_missing(name: str, values: list[Any], upstream_only: list[Any]) -> None:
    for value in values:
        if value in upstream_only:
            raise ValueError(
                f"the {name} '{value}' needs upstream binaries. "
                "Name their directory in this workload's `upstream`."
            )
