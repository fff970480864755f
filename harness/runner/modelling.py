"""Works out a modelled system's samples from those of the system that it is based on."""

import math

from harness.model.formula import calculation
from harness.model.sample import Metrics, Sample
from harness.model.system import Model
from harness.store.manifest import SystemRecord
from harness.support.errors import suggest


def record(model: Model, source: SystemRecord) -> SystemRecord:
    facts = {f"formula of {name}": formula for name, formula in model.metrics.items()}
    return source.but(fidelity="modelled", machine=f"a model on {model.of}", facts=facts, load=None)


def sample(system: str, model: Model, source: Sample) -> Sample:
    def failed(reason: str) -> Sample:
        return source._replace(system=system, failure=reason, metrics={})

    if source.failure is not None:
        return failed(f"{model.of} failed, which it is based on")
    values = {name: metric.value for name, metric in source.metrics.items()}
    metrics: Metrics = {}
    for name, formula in model.metrics.items():
        try:
            metrics[name] = source.metrics[name]._replace(value=calculation(formula)(values))
        except KeyError as error:
            (missing,) = error.args
            return failed(f"{model.of} has no metric '{missing}'. {suggest(missing, values)}")
        except ArithmeticError as error:
            return failed(f"the formula of {name} has no value: {error}")
        if not math.isfinite(metrics[name].value):
            return failed(f"the formula of {name} has no finite value")
    # In the source's order, which decides the headline where the workload names none.
    ordered = {name: metrics[name] for name in source.metrics if name in metrics}
    return source._replace(system=system, metrics=ordered)
