# Copy this to .github/workflows/arthook.yml, set the four values under `env`, and set the
# repository variable ARTHOOK_SOURCE to what pip should install: git+URL@COMMIT.
name: arthook
on: pull_request

permissions:
  contents: read

env:
  GRADLE_TASK: ":core:assembleRelease"
  AAR: core/build/outputs/aar/core-release.aar
  UNSTRIPPED: core/build/intermediates/cxx
  # Made with `arthook check AAR --device lab:art14-arm64 --known FILE --update-known`. Optional.
  KNOWN: arthook-known.json

jobs:
  check:
    runs-on: ubuntu-24.04
    timeout-minutes: 120
    steps:
      - uses: actions/checkout@v4
        with:
          ref: ${{ github.event.pull_request.base.sha }}
          path: base
          submodules: recursive
      - uses: actions/checkout@v4
        with:
          path: head
          submodules: recursive
      - uses: actions/setup-java@v4
        with:
          distribution: temurin
          java-version: "17"
      - uses: actions/setup-python@v5
        with:
          python-version: "3.12"

      - name: Build
        run: cd head && ./gradlew "$GRADLE_TASK"

      - name: Install pytest-arthook
        id: install
        env:
          SOURCE: ${{ vars.ARTHOOK_SOURCE }}
        run: |
          sudo apt-get update
          sudo apt-get install -y bubblewrap clang-14 debian-archive-keyring dpkg-dev lld-14 \
            make maven mmdebstrap qemu-user-static
          # Ubuntu 24.04 keeps user namespaces from programs that have no AppArmor profile.
          sudo sysctl kernel.apparmor_restrict_unprivileged_userns=0
          pip install "$SOURCE"
          key=$(arthook lab list --json | jq -r '.labs[] | select(.name == "lab:art14-arm64") | .key')
          echo "lab=$key" >> "$GITHUB_OUTPUT"

      - uses: actions/cache/restore@v4
        id: cached
        with:
          path: lab.tar.gz
          key: arthook-${{ steps.install.outputs.lab }}
      - name: Restore or build the lab
        run: |
          if [ -e lab.tar.gz ]; then
            arthook lab import lab.tar.gz
          else
            arthook lab export lab:art14-arm64 lab.tar.gz
          fi
      # Now, as a job that fails saves no cache at its end.
      - uses: actions/cache/save@v4
        if: steps.cached.outputs.cache-hit != 'true'
        with:
          path: lab.tar.gz
          key: arthook-${{ steps.install.outputs.lab }}

      - name: Check
        run: |
          known=()
          if [ -e "head/$KNOWN" ]; then known=(--known "head/$KNOWN"); fi
          arthook check "head=head/$AAR" --device lab:art14-arm64 --symbols "head/$UNSTRIPPED" \
            "${known[@]}" --junit arthook-results/junit.xml --html arthook-results/report.html

      - name: Show what was fixed
        # It only informs, as findings that are left make the verdict `not-fixed`.
        run: |
          if [ ! -e "base/$KNOWN" ] || cmp -s "base/$KNOWN" "head/$KNOWN"; then exit 0; fi
          (cd base && ./gradlew "$GRADLE_TASK")
          arthook compare "base=base/$AAR" "head=head/$AAR" --device lab:art14-arm64 --scenario all \
            --symbols "base/$UNSTRIPPED" --symbols "head/$UNSTRIPPED" \
            --html arthook-results/comparison.html --json > arthook-results/verdict.json || true
          jq -r '.error // (.windows[] | "\(.verdict): \(.subject): \(.reason)")' arthook-results/verdict.json

      - uses: mikepenz/action-junit-report@v5
        if: ${{ !cancelled() }}
        with:
          report_paths: arthook-results/junit.xml
          annotate_only: true
      - uses: actions/upload-artifact@v4
        if: ${{ !cancelled() }}
        with:
          name: arthook-results
          path: arthook-results
