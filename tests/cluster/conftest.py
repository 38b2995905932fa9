"""These tests need network namespaces. `.ci/run cluster` runs them; CTest does not."""
import pytest


@pytest.fixture(autouse=True, scope="session")
def namespaces():
    import cluster
    cluster.skip_without_namespaces()
