#!/usr/bin/env bash
# Usage: run.sh SECONDS [TARGET...]
# A target NAME starts from the files in seeds/NAME and the words in dictionaries/NAME.dict, if it has them.
# What it learns stays in corpus/NAME, and an input that fails is saved in artifacts/NAME.
set -euo pipefail
cd "$(dirname "$0")"
seconds=$1
shift
# Coverage instrumentation is an unstable rustc switch. The crates forbid unsafe code, so no sanitizer runs.
export RUSTC_BOOTSTRAP=1

for target in ${@:-$(cargo fuzz list)}; do
  mkdir -p "corpus/$target"
  corpora=("corpus/$target")
  options=(-max_total_time="$seconds" -max_len=4096 -timeout=25 -print_final_stats=1)
  [[ -d seeds/$target ]] && corpora+=("seeds/$target")
  [[ -f dictionaries/$target.dict ]] && options+=(-dict="dictionaries/$target.dict")
  cargo fuzz run --sanitizer none "$target" "${corpora[@]}" -- "${options[@]}"
done
