#!/usr/bin/env bash
# Measures what the agent adds to a steady program's CPU time. docs/performance.md has the method.
# Usage: agent.sh BUILD_FOLDER. JITLENS_JDKS names the JDKs.
set -euo pipefail
export LC_ALL=C.UTF-8

here=$(cd "$(dirname "$0")" && pwd)
agent=$(cd "$1" && pwd)/libjitlens-agent.so
IFS=: read -ra jdks <<<"${JITLENS_JDKS:-$(dirname "$(dirname "$(readlink -f "$(command -v javac)")")")}"
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cd "$scratch"

# Takes a name for its results, and further flags.
steady() {
    local name=$1
    shift
    taskset -c 0 "$jdk/bin/java" -XX:+UseG1GC -Xms128m -Xmx128m -XX:+AlwaysPreTouch -Xbatch \
        -XX:+UnlockDiagnosticVMOptions -XX:+LogCompilation -XX:LogFile="$name.log" "$@" \
        Steady $((start + 14)) $((start + 22)) >>"$name.runs"
}

# The median and the range of the first name's times, each against the second's run beside it.
compared() {
    paste "$2.runs" "$1.runs" | awk '{ print 100 * ($2 / $1 - 1) }' | sort -g |
        awk '{ values[NR] = $1 } END { printf "%+.1f%% (%+.1f to %+.1f)", (values[NR / 2] + values[NR / 2 + 1]) / 2, values[1], values[NR] }'
}

for jdk in "${jdks[@]}"; do
    "$jdk/bin/javac" -d . "$here/Steady.java"
    rm -f ./*.runs
    for round in {0..5}; do
        # They share one core for the same seconds, so that whatever slows the machine slows all three alike. They take
        # turns to start first, which alone makes a difference.
        start=$EPOCHSECONDS
        for turn in 0 1 2; do
            case $(((round + turn) % 3)) in
            0) steady logging & ;;
            1) steady idle "-agentpath:$agent=interval=0,file=idle.agent" & ;;
            2) steady agent "-agentpath:$agent=file=steady.agent" & ;;
            esac
        done
        wait
    done
    # An idle agent does no work in warm code, so what it seems to add is how far two JVMs differ by chance.
    echo "$jdk: against logging alone $(compared agent logging); against an idle agent $(compared agent idle), at most 3%"
done
