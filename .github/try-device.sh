#!/bin/sh
# usage: try-device.sh API    Runs `doctor` and the samples on the one attached device of that level.
# It goes on after a failure, so that one run shows them all.
set -u
api=$1 failures=0
mkdir -p arthook-results

# usage: expect STATUS NAME COMMAND...
expect() {
  wanted=$1 log=arthook-results/$2.txt
  shift 2
  arthook "$@" --device="api=$api" > "$log" 2>&1
  status=$?
  cat "$log"
  [ $status = "$wanted" ] && return
  echo "::error::arthook $* exited with $status, not $wanted"
  failures=$((failures + 1))
}

# An app gets a moving collector only from Android 8.
modes=shell
[ "$api" -lt 26 ] || modes="shell app debuggable-app"
for mode in $modes; do
  expect 0 "doctor-$mode" doctor --mode="$mode" --bundle="arthook-results/doctor-$mode.zip"
  # The samples are written for Android 10 and later.
  [ "$api" -ge 29 ] || continue
  expect 0 "fixed-$mode" compare sample:repro sample:fixed --mode="$mode"
  expect 1 "inert-$mode" compare sample:repro sample:inert --mode="$mode"
  expect 0 "rooted-$mode" check sample:rooted --mode="$mode"
done
[ $failures = 0 ]
