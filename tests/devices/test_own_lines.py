"""Which lines of a device's log may be saved."""

from pytest_arthook.devices.logcat import parse_lines
from pytest_arthook.devices.own_lines import lines_about

# The lines with a + are about process 4321 or the app org.example.notes.
LOG = """
+ 4321 I Pine: hooked
-  777 I Bank: balance of pid 4321 org.example.notes
-  777 F libc: Fatal signal 6 (SIGABRT) in tid 777 (bank)
+  500 I ActivityManager: Start proc 4321:org.example.notes/u0a1 for activity
-  500 I ActivityManager: Start proc 43210:org.example.notes2/u0a2 after 4321 ms
-  800 F DEBUG: *** *** *** ***
+  801 F DEBUG: *** *** *** ***
-  800 F DEBUG: Cmdline: org.example.bank
+  801 F DEBUG: ABI: 'arm64'
-  800 F DEBUG: pid: 777, tid: 777, name: bank  >>> org.example.bank <<<
+  801 F DEBUG: pid: 4321, tid: 4322, name: main  >>> app_process <<<
-  800 F DEBUG: Abort message: 'secret'
+  801 F DEBUG: backtrace:
+  300 E /system/bin/tombstoned: Tombstone written to: tombstone_01
-  801 F DEBUG: *** *** *** ***
-  801 F DEBUG: pid: 778, tid: 778, name: mail  >>> org.example.mail <<<
-  801 F DEBUG: backtrace:
-  300 E tombstoned: Tombstone written to: tombstone_02
+  500 E ActivityManager: ANR in org.example.notes:remote
+  500 E ActivityManager: PID: 4321
+  500 E ActivityManager: Reason: Input dispatching timed out
-  500 E ActivityManager:   12% 777/org.example.bank: 10% user
-  500 E ActivityManager: ANR in org.example.bank
-  500 E ActivityManager: Reason: a broadcast of the bank's
+  400 I lowmemorykiller: Kill 'app_process' (4321), uid 2000
+  450 I Zygote: Process 4321 exited due to signal 9 (Killed)
"""


def test_only_the_processes_under_test_and_what_the_system_says_of_them():
    rows = [line.split(maxsplit=2) for line in LOG.strip().splitlines()]
    raw = [(mark, f"01-01 00:00:00.000 {pid} {pid} {rest}") for mark, pid, rest in rows]

    kept = lines_about(parse_lines(line for _, line in raw), [4321], "org.example.notes")

    assert [each.raw for each in kept] == [line for mark, line in raw if mark == "+"]
