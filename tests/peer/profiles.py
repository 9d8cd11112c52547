"""How phones differ from the lab, by API level.

Sources are paths in AOSP's platform/system/core, at the tag of the Android version that is named.
The shell's commands, in bin/, cite theirs or say that they have none. The classes in java/ have
none: they are the least that the host app needs. Nor have the profiles' names and ABI lists.
"""

import re
from dataclasses import dataclass


@dataclass(frozen=True)
class Profile:
    api: int
    release: str
    model: str
    codename: str
    abis: str
    # The lab whose ART stands in for the phone's.
    lab: str = "lab"
    page_bytes: int = 4096

    @property
    def has_shell_v2(self):
        """adb/transport.cpp at 7.0. Before it, a shell is a terminal: adb/services.cpp at 6.0."""
        return self.api >= 24

    @property
    def most_request_bytes(self):
        """adb/adb.h at 5.0 and 6.0."""
        return 4096 if self.api < 24 else 2**16

    @property
    def shows_tombstones(self):
        """debuggerd/tombstoned/tombstoned.cpp and rootdir/init.rc, from 14.0.0_r50."""
        return self.api >= 34

    def logged(self, line):
        """One of the lab's log lines, as this version has it."""
        if self.api < 23:
            # debuggerd/utility.cpp: priority I at 5.0 and 5.1, F from 6.0.
            line = line.replace(b" F DEBUG ", b" I DEBUG ")
        if self.api >= 31:
            # debuggerd/tombstoned/tombstoned.cpp: a bare file name from 12.
            line = line.replace(b"written to: /data/tombstones/", b"written to: ")
        # debuggerd/tombstone.cpp at 7.0 does not log it.
        return b"" if self.api in (24, 25) and re.search(b"Tombstone written", line) else line

    def properties(self, serial):
        values = {
            "ro.build.fingerprint": f"google/{self.codename}:{self.release}/1:user/release-keys",
            "ro.build.version.release": self.release,
            "ro.build.version.sdk": self.api,
            "ro.hardware": self.codename,
            "ro.product.cpu.abilist": self.abis,
            "ro.product.device": self.codename,
            "ro.product.model": self.model,
            "ro.serialno": serial,
            "sys.boot_completed": 1,
        }
        return "".join(f"[{name}]: [{value}]\n" for name, value in values.items())


PROFILES = {
    21: Profile(21, "5.0", "Nexus Player", "fugu", "x86,armeabi-v7a"),
    23: Profile(23, "6.0", "Tablet 6", "six", "x86_64,x86"),
    24: Profile(24, "7.0", "Tablet 7", "seven", "x86_64,x86"),
    28: Profile(28, "9", "Tablet 9", "nine", "x86_64,x86"),
    33: Profile(33, "13", "Tablet 13", "thirteen", "x86_64"),
    35: Profile(35, "15", "Tablet 15", "fifteen", "x86_64", page_bytes=16384),
    # lineage_raven.mk in LineageOS's android_device_google_raviole.
    36: Profile(36, "16", "Pixel 6 Pro", "raven", "arm64-v8a,armeabi-v7a,armeabi", "lab:arm64"),
}
