"""The sites in code that a framework generates or patches. Only a survey can find them."""

from pytest_arthook.builds.site import GENERATED, GeneratedSite, Site
from pytest_arthook.engine import protocol
from pytest_arthook.toolchain.instructions import disassembled


def site_of(event: protocol.Generated, abi: str) -> Site:
    class_name, _, method = event.method.rpartition("#")
    text = disassembled(bytes(event.code), abi)
    return GeneratedSite(
        *(event.site, class_name, method, "", None, None, GENERATED, text, None),
        mark=GENERATED,
        number=event.number,
        is_in_method=event.is_in_method,
    )
