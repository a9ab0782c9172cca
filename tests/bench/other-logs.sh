#!/usr/bin/env bash
# Measures how the readers of other logs grow with their input. docs/performance.md has the method.
# Usage: other-logs.sh BUILD_FOLDER
set -euo pipefail
export LC_ALL=C.UTF-8

jitlens=$(cd "$1" && pwd)/jitlens
fixtures=$(cd "$(dirname "$0")/../fixtures" && pwd)
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cd "$scratch"
javac -d classes "$fixtures/java/Answers.java"
javac -J-XX:+UnlockDiagnosticVMOptions -J-XX:+PrintCompilation -J-XX:+PrintInlining -J-XX:CICompilerCount=6 -d classes \
    "$fixtures"/../../sample-logs/src/demo/*.java >javac.txt

# Prints the file so many times, after the awk statements have changed each line for its copy.
repeat() {
    awk -v copies="$2" '{ lines[NR] = $0 } END {
        for (copy = 1; copy <= copies; ++copy) for (i = 1; i <= NR; ++i) { $0 = lines[i]; '"$3"'; print } }' "$1"
}

# Each writes the file "input", and sets the arguments that open it.
make_inlining() {
    # shellcheck disable=SC2016 # The dollars are awk's.
    repeat javac.txt $((5 * $1)) 'if (match($0, /^ *[0-9]+ +[0-9]+ /)) $0 = sprintf("%d %d %s", $1 + copy * 10000, $2 + copy * 10000, substr($0, RLENGTH + 1))' >input
    arguments=(input)
}

make_graal() {
    local logs=$fixtures/logs/graal
    repeat "$logs/optimization-log/11" $((1000 * $1)) 'sub(/"52"/, "\"" copy + 100 "\"")' >input
    grep "^<nmethod compile_id='52'" "$logs/hotspot.log" >nmethod
    {
        sed '/^<tty>/q' "$logs/hotspot.log"
        repeat nmethod $((1000 * $1)) 'sub(/_id=.52/, "_id=\047" copy + 100)'
    } >graal.log
    arguments=(graal.log --optimization-log input --classpath classes)
}

make_truffle() {
    repeat "$fixtures/logs/truffle/python-trace.log" $((2500 * $1)) 'gsub(/square/, "square" copy); sub(/id=/, "id=" copy "0")' >input
    arguments=(input)
}

make_openj9() {
    repeat "$fixtures/logs/openj9.vlog" $((4000 * $1)) 'gsub(/demo/, "demo" copy)' >input
    arguments=(input)
}

# Prints the median of three runs' seconds, with that run's peak KiB.
measure() {
    for _ in 1 2 3; do
        /usr/bin/time -o time -f '%e %M' "$jitlens" findings "${arguments[@]}" >/dev/null 2>&1
        tail -n 1 time
    done | sort -n | sed -n 2p
}

for reader in inlining graal truffle openj9; do
    for scale in 1 10; do
        "make_$reader" $scale
        echo "$(stat -c %s input) $(measure)"
    done | awk -v reader=$reader '
        { printf "%-9s %4.0f MB %6.2f s %5.0f MB of memory", reader, $1 / 1e6, $2, $3 * 1024 / 1e6 }
        NR == 2 { printf "; input x%.1f, time x%.1f, memory x%.1f", $1 / bytes, $2 / time, $3 / peak }
        { print ""; bytes = $1; time = $2; peak = $3 }'
done
