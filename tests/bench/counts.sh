#!/usr/bin/env bash
# Measures how much a counted run slows javac, and how quickly it opens. docs/performance.md has the method.
# Usage: counts.sh BUILD_FOLDER. JITLENS_JDKS names the JDKs, and each needs its src.zip.
set -euo pipefail
export LC_ALL=C.UTF-8

jitlens=$(cd "$1" && pwd)/jitlens
IFS=: read -ra jdks <<<"${JITLENS_JDKS:-$(dirname "$(dirname "$(readlink -f "$(command -v javac)")")")}"
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cd "$scratch"

# Prints the median of three runs' seconds, with that run's peak memory.
measure() {
    for _ in 1 2 3; do
        /usr/bin/time -o time -f '%e %M' "$@" >/dev/null 2>&1
        tail -n 1 time
    done | sort -n | awk 'NR == 2 { printf "%.1f s (%d MB)", $1, $2 * 1024 / 1e6 }'
}

for jdk in "${jdks[@]}"; do
    rm -rf java.base classes
    "$jdk/bin/jar" --extract --file "$jdk/lib/src.zip" java.base/java/util
    find java.base -name '*.java' >sources
    javac=("$jdk/bin/javac" --patch-module java.base=java.base -nowarn -d classes @sources)
    echo "$jdk, $(wc -l <sources) files: plain $(measure "${javac[@]}"); counted" \
        "$(measure "$jitlens" record --count --force -o counted.log -- "${javac[@]}"), a log of $(du -m counted.log | cut -f1) MB"
    echo "    annotate $(measure "$jitlens" annotate counted.log Attr::attribTree); lcov $(measure "$jitlens" run lcov counted.log)"
done
