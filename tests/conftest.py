import gc
import os
from functools import cache

import pytest

os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
# The designs that tests share stay in memory, and each full collection searches them all again.
gc.set_threshold(20_000, 10, 50)


@pytest.fixture(autouse=True, scope="session")
def no_user_catalog(tmp_path_factory):
    os.environ["FABRICDESIGNER_CATALOG"] = str(tmp_path_factory.mktemp("catalog"))
    os.environ["FABRICDESIGNER_STATE"] = str(tmp_path_factory.mktemp("state"))


@pytest.fixture(scope="session")
def catalog(no_user_catalog):
    from fabricdesigner import read_catalog

    return read_catalog()


@pytest.fixture(scope="session")
def solved(no_user_catalog):
    """solved("hybrid-256", "nodes.count=8") gives a template's design and analysis, made once."""
    from fabricdesigner import analyze, generate, read_blueprint

    @cache
    def solve(template, *settings):
        design = generate(read_blueprint(template, settings))
        return design, analyze(design)

    return solve
