# This workflow has never run, on GitHub or with an emulator. Tests run the emulator's script on a simulated phone.
name: emulators
on:
  workflow_dispatch:
  push:
    branches: [main]
permissions:
  contents: read
jobs:
  emulator:
    runs-on: ubuntu-latest
    timeout-minutes: 30
    strategy:
      fail-fast: false
      matrix:
        api-level: [28, 33, 35]
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with: {python-version: "3.12"}
      - run: pip install .
      - name: Let the emulator use KVM
        run: sudo chmod 666 /dev/kvm
      - uses: reactivecircus/android-emulator-runner@v2
        with:
          api-level: ${{ matrix.api-level }}
          arch: x86_64
          profile: pixel_2
          # The driver must turn them off by itself.
          disable-animations: false
          # The first line fails unless the emulator says that the on-device server listens on loopback alone.
          script: |
            replay doctor --conformance --bundle conformance.zip
            replay run .github/settings.yaml .github/clipboard.yaml --video always
      - uses: actions/upload-artifact@v4
        if: always()
        with:
          name: api-${{ matrix.api-level }}
          path: |
            conformance.zip
            .github/replay-results
  host:
    runs-on: ${{ matrix.os }}
    timeout-minutes: 30
    strategy:
      fail-fast: false
      matrix:
        os: [macos-latest, windows-latest]
        python: ["3.13", "3.14"]
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with: {python-version: "${{ matrix.python }}"}
      - run: pip install ".[dev]"
      # On Apple silicon, adb is the one in the runner's ANDROID_HOME.
      - run: replay doctor --conformance --device virtual:phone
      - run: pytest scenarios --replay-device virtual:phone -n 2
      - run: pytest tests/base tests/device tests/playback -n 2
