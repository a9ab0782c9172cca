#!/usr/bin/env bash
# Sets what each cure of the service gains beside the findings of its recording. docs/performance.md has the method.
# Usage: service.sh BUILD_FOLDER [JVM_OPTION ...]
set -euo pipefail
export LC_ALL=C.UTF-8

here=$(cd "$(dirname "$0")" && pwd)
jitlens=$(cd "$1" && pwd)/jitlens
shift
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cd "$scratch"
java=(java "$@" -XX:+UseSerialGC -Xms64m -Xmx64m -cp "$("$here/build-service.sh" .)")
cures=(tariff rules total plugin rounding zones layers audit)

# They share one core for the same seconds, so that whatever slows the machine slows all alike.
start=$EPOCHSECONDS
for cure in none control "${cures[@]}"; do
    taskset -c 1 "${java[@]}" "-Dcures=$cure" shop.Service $((start + 110)) $((start + 140)) >"$cure.time" &
done
wait
for cure in control "${cures[@]}"; do
    awk -v cure="$cure" -v none="$(<none.time)" '{ printf "%5.1f%% gained by %s\n", 100 * (1 - $1 / none), cure }' "$cure.time"
done | sort -gr

"$jitlens" record -o service.log -- "${java[@]}" shop.Service 400000 >/dev/null 2>&1
"$jitlens" findings service.log --limit 8 | grep -E '^ ?[0-9]+\.|Cost:'
