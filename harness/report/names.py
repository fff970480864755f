"""Short names for benchmarks, each of which is a workload with one value for every parameter."""

from collections import defaultdict

from harness.analysis.result import Result
from harness.model.fields import param_text
from harness.model.sample import Params, describe, point_label

# By custom, this parameter says which of a suite's programs is run.
_CHOICE = "test"


def _telling(all_params: list[Params]) -> list[str]:
    """The parameters that vary. A lone one is worth its room even if it does not."""
    first = all_params[0]
    varying = [key for key in first if len({params.get(key) for params in all_params}) > 1]
    if not varying and len(first) == 1:
        return list(first)
    return [key for key in first if key in varying or key == _CHOICE]


def compact(workload: str, params: Params) -> str:
    """As `syscalls fork`, where room is short."""
    choice = param_text(params[_CHOICE]) if _CHOICE in params else ""
    others = describe({key: value for key, value in params.items() if key != _CHOICE})
    return " ".join(filter(None, (workload, choice, others)))


def point_names(result: Result, is_compact: bool = False) -> dict[str, str]:
    """For each point's label, a shorter one without the parameters that never vary."""
    points: defaultdict[str, list[Params]] = defaultdict(list)
    for measurement in result.measurements:
        points[measurement.workload].append(measurement.params)
    for failure in result.failures:
        points[failure.workload].append(failure.params)
    label = compact if is_compact else point_label
    names = {}
    for workload, all_params in points.items():
        telling = _telling(all_params)
        for params in all_params:
            shown = {
                key: params[key] for key in params if key in telling or key not in all_params[0]
            }
            names[point_label(workload, params)] = label(workload, shown)
    return names
