# Tries real Android: `doctor` on every version, and the samples where they run.
name: emulators
on: [push, pull_request, workflow_dispatch]

permissions:
  contents: read

concurrency:
  group: emulators-${{ github.ref }}
  cancel-in-progress: true

jobs:
  emulator:
    name: API ${{ matrix.api }}
    runs-on: ubuntu-24.04
    timeout-minutes: 60
    strategy:
      fail-fast: false
      matrix:
        # Android 7 has the semispace collector, 9 to 12 the copying one, and 14 brings mark-compact.
        api: [24, 28, 29, 31, 34, 35, 36]
    steps:
      - uses: actions/checkout@v4
      - name: Free disk space
        # An emulator wants 7.4 GB for its user data, which a runner does not always have.
        # The Android SDK stays: the emulator, the build-tools and the NDK are in it.
        run: |
          sudo rm -rf /usr/share/dotnet /usr/share/swift /opt/ghc /usr/local/.ghcup \
            /usr/local/share/powershell /opt/hostedtoolcache/CodeQL
          docker image prune --all --force
          df -h .
      - uses: actions/setup-java@v4
        with:
          distribution: temurin
          java-version: "21"
      - uses: actions/setup-python@v5
        with:
          python-version: "3.12"
      - name: Install pytest-arthook
        run: pip install .
      - name: Let the emulator use KVM
        run: sudo chmod a+rw /dev/kvm

      - uses: reactivecircus/android-emulator-runner@v2
        with:
          api-level: ${{ matrix.api }}
          arch: x86_64
          target: google_apis
          ram-size: 4096M
          # The action runs each line in a shell of its own.
          script: .github/try-device.sh ${{ matrix.api }}

      - uses: actions/upload-artifact@v4
        if: ${{ !cancelled() }}
        with:
          name: api-${{ matrix.api }}
          path: arthook-results
