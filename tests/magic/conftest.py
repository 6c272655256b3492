import pytest

from tests.kernel import Kernel


@pytest.fixture(scope="module")
def shared_kernel():
    with Kernel() as kernel:
        yield kernel


@pytest.fixture
def kernel(shared_kernel):
    shared_kernel.reset()
    shared_kernel.ok("%load_ext tf_hybrid_nb")
    return shared_kernel
