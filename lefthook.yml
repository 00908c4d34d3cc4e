pre-commit:
  commands:
    format:
      glob: "*.rs"
      run: cargo fmt --all --check
    lint:
      glob: "*.rs"
      run: cargo clippy --workspace --all-targets --locked -- --deny warnings

pre-push:
  commands:
    test:
      run: scripts/test
