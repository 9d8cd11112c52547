#pragma once

// Through libsigchain, so that ART's own null checks and stack overflow checks still come first.
void InstallCrashHandler();
