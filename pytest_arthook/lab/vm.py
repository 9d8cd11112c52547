"""The options with which a lab starts ART."""

from pytest_arthook.lab.spec import LabSpec

BOOT_JARS = tuple(f"/system/framework/{name}.jar" for name in ("core", "icu4j", "framework"))
# A common phone's. app_process turns each property into its option.
_HEAP = (
    ("heapstartsize", "-Xms", "8m"),
    ("heapsize", "-Xmx", "512m"),
    ("heapgrowthlimit", "-XX:HeapGrowthLimit=", "256m"),
    ("heapminfree", "-XX:HeapMinFree=", "512k"),
    ("heapmaxfree", "-XX:HeapMaxFree=", "8m"),
    ("heaptargetutilization", "-XX:HeapTargetUtilization=", "0.75"),
)


def boot_image_folder(spec: LabSpec) -> str:
    """Compiled code suits one collector only."""
    return f"/system/framework/{spec.collector.lower()}"


def properties(spec: LabSpec) -> dict[str, str]:
    return {f"dalvik.vm.{name}": value for name, _, value in _from_properties(spec)}


def settings(spec: LabSpec) -> bytes:
    """Shell variables, which the lab's app_process and dex2oat read."""
    folder = boot_image_folder(spec) if spec.has_boot_image else "/nonexistent"
    defaults = [f"-Xbootclasspath:{':'.join(BOOT_JARS)}", f"-Ximage:{folder}/boot.art"]
    # Debian's ART 10 is built without the TLABs that phones have.
    defaults += ["-Xnoimage-dex2oat", "-XX:UseTLAB", f"-Xgc:{spec.collector}"]
    variables = {
        "apex": spec.art.apex,
        "defaults": " ".join(defaults),
        "from_properties": " ".join(option + value for _, option, value in _from_properties(spec)),
    }
    return "".join(f"{name}='{value}'\n" for name, value in variables.items()).encode()


def _from_properties(spec: LabSpec) -> list[tuple[str, str, str]]:
    return [*_HEAP, ("usejit", "-Xusejit:", str(spec.has_jit).lower())]
