"""The single-failure sweep at 4,096 GPUs, and `compare` at 1,024."""

import time

from fabricdesigner import analyze, generate, read_blueprint, read_catalog
from fabricdesigner.studies.assumptions import Assumptions
from fabricdesigner.studies.compare.compare import compare
from fabricdesigner.studies.failures.sweep import sweep
from fabricdesigner.studies.performance.estimate import estimate


def measure():
    catalog, assumptions = read_catalog(), Assumptions()
    large = generate(read_blueprint("superpod-h100-16su"))
    # With a storage network, so that all four options differ and each is built.
    small = generate(read_blueprint("hybrid-256", ["nodes.count=128"]))
    analysis = analyze(large)
    studies = {
        "sweep, 4,096 GPUs": lambda: sweep(large, analysis),
        "estimates, 4,096 GPUs": lambda: estimate(large, analysis, assumptions),
        "compare, 1,024 GPUs": lambda: compare(small, catalog, assumptions),
    }
    figures = {}
    for name, study in studies.items():
        start = time.perf_counter()
        study()
        figures[name] = 1000 * (time.perf_counter() - start)
    return figures
