#!/usr/bin/env bash
# Measures loading, a scan, instruments, samples and the window on large inputs. docs/performance.md has the method.
# Usage: run.sh BUILD_FOLDER
set -euo pipefail
export LC_ALL=C.UTF-8

here=$(cd "$(dirname "$0")" && pwd)
samples=$here/../../sample-logs
build=$(cd "$1" && pwd)
mkdir -p "$build/bench"
cd "$build/bench"

# The logs are kept for the next run.
record() {
    local log=$1
    shift
    [[ -f $log ]] && return
    echo "recording $log" >&2
    rm -rf scratch
    mkdir scratch
    javac -d scratch "$here/Tools.java"
    (cd scratch && java -XX:+UnlockDiagnosticVMOptions -XX:+LogCompilation -XX:LogFile=log "$@" Tools "$samples" >/dev/null 2>&1)
    mv scratch/log "$log"
    rm -rf scratch
}

# Prints microseconds and peak KiB.
measure() {
    local start=${EPOCHREALTIME/./}
    /usr/bin/time -o peak -f %M "$@" >/dev/null
    echo "$((${EPOCHREALTIME/./} - start)) $(<peak)"
}

median() {
    cut -d' ' -f"$2" "$1" | sort -n | awk '{ values[NR] = $1 } END { print values[int((NR + 1) / 2)] }'
}

record large.log -Xcomp
record assembly.log -XX:+PrintAssembly -XX:-DisplayVMOutput
# More inlining makes compilations of 20,000 instructions.
record inlined.log -XX:+PrintAssembly -XX:-DisplayVMOutput -XX:C1MaxInlineSize=150
"$build/bench_repeat_log" large.log 10 >tenfold.log
trap 'rm -f tenfold.log samples.agent peak ./*.runs' EXIT
sync

# In turns, so that a busy moment of the machine hits all alike.
rm -f ./*.runs
for _ in {1..9}; do
    measure "$build/bench_baseline" large.log >>baseline.runs
    for name in large tenfold assembly; do
        measure "$build/jitlens" summary "$name.log" >>"$name.runs"
    done
done

for name in baseline large tenfold assembly; do
    echo "$name $(stat -c %s "${name/baseline/large}.log") $(median "$name.runs" 1) $(median "$name.runs" 2)"
done | awk '
    function verdict(what, value, limit) { printf "%-42s %6.2f  (at most %s)%s\n", what, value, limit, (value > limit ? "  MISSED" : "") }
    BEGIN { printf "%-10s %8s %8s %8s %8s\n", "", "log MB", "seconds", "MB/s", "peak MB" }
    { bytes[$1] = $2; time[$1] = $3; peak[$1] = $4 * 1024
      printf "%-10s %8.0f %8.3f %8.0f %8.1f\n", $1, $2 / 1e6, $3 / 1e6, $2 / $3, peak[$1] / 1e6 }
    END {
        print ""
        if (bytes["large"] < 200e6) print "This JDK gave a log of less than 200 MB."
        verdict("summary time / baseline time", time["large"] / time["baseline"], 0.9)
        verdict("summary peak memory / log size", peak["large"] / bytes["large"], 0.3)
        verdict("tenfold log: time grows by", time["tenfold"] / time["large"], 11)
        verdict("tenfold log: memory grows by", peak["tenfold"] / peak["large"], 11)
        verdict("assembly time per byte / large log", time["assembly"] / bytes["assembly"] / (time["large"] / bytes["large"]), 1)
        print ""
    }'
for copies in 1000 10000; do
    [[ -f copies$copies.log ]] && continue
    javac -d copies "$here/Copies.java"
    java -XX:+UnlockDiagnosticVMOptions -XX:+LogCompilation -XX:LogFile="copies$copies.log" -Xbatch -cp copies Copies $copies
done
for command in summary findings 'report story'; do
    read -ra words <<<"$command"
    echo "$(measure "$build/jitlens" "${words[@]}" copies1000.log) $(measure "$build/jitlens" "${words[@]}" copies10000.log)" |
        awk -v what="tenfold compilations: $command" '{
            printf "%-42s %6.2f  (at most 11)%s\n", what, $3 / $1, ($3 > 11 * $1 ? "  MISSED" : "") }'
done
jdk=$(dirname "$(dirname "$(readlink -f "$(command -v javac)")")")
measure "$build/jitlens" scan sequences "$jdk" --length 8 --limit 10 | awk '{
    peak = $2 * 1024 / 1e6
    printf "%-42s %6.0f  (at most 400)%s\n\n", "peak MB for sequences of 8 in the JDK", peak, (peak > 400 ? "  MISSED" : "") }'
"$build/bench_instruments" large.log
echo
for count in 1000000 10000000; do
    "$build/bench_profile" make samples.agent $count
    "$build/bench_profile" time samples.agent
    echo
done
"$build/bench_window" large.log inlined.log
