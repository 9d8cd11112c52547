"""AARs whose classes are only names, for tests that run nothing."""

import io
import zipfile


def zipped(entries):
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w") as archive:
        for name, data in entries.items():
            archive.writestr(zipfile.ZipInfo(name), data)
    return content.getvalue()


def hollow_aar(path, code=b"", **more):
    """The sample's adapter takes it for its own."""
    path.parent.mkdir(parents=True, exist_ok=True)
    classes = zipped({"arthook/sample/Hooks.class": code})
    path.write_bytes(zipped({"AndroidManifest.xml": b"", "classes.jar": classes, **more}))
    return path
