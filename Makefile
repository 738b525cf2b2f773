# Tools that are not on PATH are installed here, outside the tracked tree.
export SAGO_TOOLS ?= $(HOME)/.cache/sago/tools
export PATH := $(SAGO_TOOLS)/bin:$(CURDIR)/node_modules/.bin:$(PATH)

.PHONY: run help check test bench fuzz dist dist-debug bindings server lint test-rust test-js tools test-tools
.NOTPARALLEL:

run: dist server ## Build everything, and serve the demo on port 8080
	target/debug/sago-server --listen 127.0.0.1:8080 --data data --docs docs

help: ## List these commands
	@sed -n 's/^\([a-z-]*\):.*## /\1|/p' Makefile | awk -F '|' '{ printf "make %-11s %s\n", $$1, $$2 }'

check: bindings lint test-rust ## Run the linters and the native tests

test: test-tools dist server lint test-rust test-js ## Run the linters and all tests, in browsers too

# WIDGET_BENCH takes the options of bench/run.mjs, such as "--only stream --seed 7".
bench: test-tools dist ## Run the benchmarks
	node bench/run.mjs --sago dist $(WIDGET_BENCH)
	for suite in bench/*/run.mjs; do node $$suite || exit; done

# FUZZ names the targets to run, by default all of them. Each runs for FUZZ_SECONDS.
fuzz: ## Run the fuzzers
	@scripts/setup.sh fuzz
	fuzz/run.sh $(or $(FUZZ_SECONDS),600) $(FUZZ)

# The standard library is rebuilt for size, without panic messages: a panic is a bare trap, which
# js/crash.ts catches. Cargo has these switches only as unstable ones, hence RUSTC_BOOTSTRAP.
SMALL_STD = RUSTC_BOOTSTRAP=1 \
	CARGO_UNSTABLE_BUILD_STD=std,panic_abort \
	CARGO_UNSTABLE_BUILD_STD_FEATURES=optimize_for_size \
	CARGO_TARGET_WASM32_UNKNOWN_UNKNOWN_RUSTFLAGS="-Zunstable-options -Cpanic=immediate-abort -Zlocation-detail=none -Zfmt-debug=none --cfg erase_components"

# Trunk runs offline, so that it downloads no programs. The standard library's own dependencies are fetched first.
dist: tools ## Build the widget into dist/
	$(SMALL_STD) cargo fetch --locked --target wasm32-unknown-unknown
	$(SMALL_STD) trunk build --release --cargo-profile wasm

dist-debug: tools ## The same, quick to build but large and slow
	trunk build

# tsc reads the wasm's type declarations, which any build writes. This one leaves dist/ alone.
bindings: tools
	trunk build --dist target/dist-debug

server: ## Build sago-server into target/debug/
	cargo build --locked -p sago-server

lint:
	cargo fmt --all --check
	cargo clippy --locked --workspace --exclude sago --all-targets --all-features -- -D warnings
	cargo clippy --locked -p sago --target wasm32-unknown-unknown -- -D warnings
	biome ci --error-on-warnings
	tsc --noEmit

test-rust:
	cargo test --locked --workspace --exclude sago --all-features
	cargo package --locked --allow-dirty -p sago-ag-ui

test-js:
	node --test --test-concurrency=2 --test-reporter=spec tests/*/*.test.mjs

tools:
	@scripts/setup.sh build

test-tools:
	@scripts/setup.sh test
