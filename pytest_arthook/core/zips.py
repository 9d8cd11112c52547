"""What reading a damaged, locked or unusual zip can raise."""

import zipfile
import zlib
from lzma import LZMAError

ZIP_ERRORS = (zipfile.BadZipFile, zlib.error, LZMAError, EOFError, RuntimeError, ValueError)
