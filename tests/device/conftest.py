import pytest

from replay import virtual
from replay.device.actions import Launch


@pytest.fixture
def shop(connect):
    """Like `connect`, with the shop open and at rest. `guest=True` goes straight to the list."""

    def shop(spec="phone", *, guest=False, **options):
        device, phone = connect(spec, **options)
        device.perform(Launch(virtual.PACKAGE, arguments={"guest": guest}))
        phone.wait_idle()
        return device, phone

    return shop
