# A tag such as v1.2.3 builds the wheels and the binaries, and attaches them to a draft release.
name: release

on:
  push:
    tags: ["v*"]
  workflow_dispatch:

permissions:
  contents: read

defaults:
  run:
    shell: bash

jobs:
  build:
    strategy:
      fail-fast: false
      matrix:
        include:
          - { runner: ubuntu-22.04, target: x86_64-unknown-linux-gnu }
          - { runner: ubuntu-22.04-arm, target: aarch64-unknown-linux-gnu }
          - { runner: macos-15-intel, target: x86_64-apple-darwin }
          - { runner: macos-15, target: aarch64-apple-darwin }
          - { runner: windows-2022, target: x86_64-pc-windows-msvc, suffix: .exe }
    runs-on: ${{ matrix.runner }}
    env:
      TARGET: ${{ matrix.target }}
      BINARY: judou${{ matrix.suffix }}
    steps:
      - uses: actions/checkout@v4
        with:
          persist-credentials: false
      - uses: actions/setup-python@v5
        with:
          python-version: "3.10"
      - name: Build the binary
        run: |
          rustup toolchain install stable --profile minimal
          cargo +stable build --release --locked -p judou-cli --target-dir target/binary
          mkdir -p dist "judou-$TARGET"
          cp "target/binary/release/$BINARY" README.md LICENSE-* "judou-$TARGET"
          for card in models/*/README.md; do
            cp "$card" "judou-$TARGET/model-$(basename "$(dirname "$card")").md"
          done
          tar -czf "dist/judou-$TARGET.tar.gz" "judou-$TARGET"
      - name: Build the wheel
        uses: PyO3/maturin-action@v1
        with:
          target: ${{ matrix.target }}
          manylinux: "2_28"
          args: --release --out dist
      - name: Run both
        run: |
          test "$(echo 长江大桥 | "judou-$TARGET/$BINARY" segment)" = "长江 大桥"
          python -m pip install --no-index --find-links dist judou
          test "$(echo 长江大桥 | python -m judou segment)" = "长江 大桥"
      - uses: actions/upload-artifact@v4
        with:
          name: ${{ matrix.target }}
          path: dist

  publish:
    if: startsWith(github.ref, 'refs/tags/')
    needs: build
    runs-on: ubuntu-latest
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v4
        with:
          path: dist
          merge-multiple: true
      - run: gh release create "$GITHUB_REF_NAME" dist/* --draft --repo "$GITHUB_REPOSITORY" --generate-notes
        env:
          GH_TOKEN: ${{ github.token }}
