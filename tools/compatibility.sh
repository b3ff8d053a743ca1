#!/usr/bin/env bash
# Run the tests in clean environments. Needs uv.
#   tools/compatibility.sh [3.11] [3.13] [lowest] [binder]     (by default all four)
# "lowest" takes the oldest version that pyproject.toml allows of each dependency.
# "binder" follows repo2docker's steps for binder/, and runs the lessons there.
set -euo pipefail
cd "$(dirname "$0")/.."
export OMP_NUM_THREADS=1 OPENBLAS_NUM_THREADS=1

scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
[ $# -gt 0 ] || set -- 3.11 3.13 lowest binder
failed=()

for target in "$@"; do
    echo "== $target"
    export VIRTUAL_ENV="$scratch/$target"
    tests=tests
    case $target in
        lowest)
            uv venv --quiet --python 3.11 "$VIRTUAL_ENV"
            uv pip install --quiet --compile-bytecode --reinstall-package fdawidgets \
                --resolution lowest-direct -r pyproject.toml --extra test .
            ;;
        binder)
            uv venv --quiet --seed --python "$(sed 's/python-//' binder/runtime.txt)" "$VIRTUAL_ENV"
            "$VIRTUAL_ENV/bin/pip" install --quiet -r binder/requirements.txt
            HOME="$scratch" binder/postBuild
            "$VIRTUAL_ENV/bin/pip" install --quiet nbval pytest
            tests=tests/test_lessons.py
            ;;
        *)
            uv venv --quiet --python "$target" "$VIRTUAL_ENV"
            uv pip install --quiet --compile-bytecode --reinstall-package fdawidgets ".[test]"
            ;;
    esac
    PATH="$VIRTUAL_ENV/bin:$PATH" pytest -q "$tests" || failed+=("$target")
done

[ ${#failed[@]} -eq 0 ] || { echo "Failed: ${failed[*]}"; exit 1; }
