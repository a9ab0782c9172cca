#!/usr/bin/env bash
# Runs one fuzzer. Its corpus and what it finds stay in the build folder.
# Usage: run.sh BUILD_FOLDER log|class_file|jdk_image|agent_file|profile|counters|inlining|graal|truffle|openj9 SECONDS
set -euo pipefail

samples=$(cd "$(dirname "$0")/../../sample-logs" && pwd)
name=$2
mkdir -p "$1/corpus-$name"
cd "$1/corpus-$name"

seed_log() {
    # Each C2 task of the sample's own code as a log of its own, the start of each log, and printed text.
    awk '/^<task .*demo.Tour/ && !/level=/ { file = "task-" ++count } file { print >file } /^<\/task>/ { close(file); file = "" }' \
        "$samples"/jdk{8,25}.log
    for log in "$samples"/jdk*.log; do
        { head -n 60 "$log"; grep -A 3 -m 2 -E '^<(uncommon_trap thread|make_not_entrant)' "$log"; grep -A 40 '^<tty_done' "$log"; } \
            >"start-${log##*/}"
    done
    printf '%s\n' '    101    1 %     3       a.B::m @ 7 (9 bytes)' '    102    1 %     3       a.B::m @ 7 (9 bytes)   made not entrant' >printed
    # Each piece of machine code, under its log's header.
    for log in "$samples"/../tests/fixtures/logs/*.log; do
        awk -v name="code-${log##*/}-" '!isPast { head = head $0 "\n"; isPast = /^<tty>/ }
            /^<print_nmethod|^Decoding/ && !file { file = name (++count); printf "%s", head >file }
            file { print >file } /^<nmethod/ { close(file); file = "" }' "$log"
    done
    gzip -c task-1 >packed
    find . -size +12k -name 'task-*' -delete
}

seed_jdk_image() {
    # The header, two tables, two locations (a/B.class stored, a/a.class compressed), the strings, the contents.
    printf '%b' '\xca\xfe\xda\xda\0\1\0\0\0\0\0\0\0\0\0\2\0\0\0\2\0\0\0\x1c\0\0\0\x11' '\0\0\0\0\0\0\0\0' '\0\0\0\0\0\0\0\x0d' \
        '\x08\1\x10\3\x18\5\x20\7\x28\0\x38\4\0' '\x08\1\x10\3\x18\3\x20\7\x28\4\x30\x26\x38\1\0' '\0m\0a\0B\0class\0zip\0' \
        '\xca\xfe\xba\xbe' '\xca\xfe\xfa\xfa\0\0\0\0\0\0\0\x09\0\0\0\0\0\0\0\1\0\0\0\x0d\0\0\0\0\1' '\x78\x9c\x4b\4\0\0\x62\0\x62' >image
}

seed_class_file() {
    cp "$samples"/classes/demo/*.class .
}

seed_agent_file() {
    cp "$samples"/../tests/fixtures/agent-version-1.agent .
}

seed_profile() {
    local fixtures=$samples/../tests/fixtures
    cp "$fixtures/perf/run.log" ../perf-run.log
    { grep '^#' "$fixtures/perf/script.txt"; tail -n 60 "$fixtures/perf/script.txt"; } >perf
    printf '%s\n' '[main tid=4];Profiled.run_[0];a/B.c(I)V_[j];Profiled.mix:7_[i];itable stub 30' 'La/B:::c;read_[k] 2' >collapsed
    local events=+jdk.ExecutionSample#enabled=true,+jdk.ExecutionSample#period=20ms each
    for each in JVMInformation Compilation CompilerInlining Deoptimization ObjectAllocationSample; do
        events+=",+jdk.$each#enabled=true"
    done
    javac -d .. "$fixtures/java/Profiled.java"
    java "-XX:StartFlightRecording=filename=run.jfr,settings=none,$events" -cp .. Profiled 200
    # JFR's description of its types alone takes 100 KB.
    longest=262144
}

seed_counters() {
    head -n 60 "$samples/jdk17.log" >../counted-head.log
    java -XX:+UnlockDiagnosticVMOptions -XX:+PrintMethodData -XX:-DisplayVMOutput -XX:+LogVMOutput -XX:LogFile=../counters.txt \
        -XX:TieredStopAtLevel=3 -XX:Tier0ProfilingStartPercentage=0 -XX:Tier0InvokeNotifyFreqLog=0 -cp "$samples/classes" demo.Tour
    # Each of the sample's own methods as a whole list.
    awk '/^-------/ { if (file) { print $0 "\nTotal MDO size: 1" >file; close(file) } file = ""; line = $0; getline
        if (/demo\./) { file = "method-" ++count; print line >file } } file { print >file }' ../counters.txt
}

# The readers of other logs share one program, which tells them apart as JITLens does.
start_other_log() {
    logs=$samples/../tests/fixtures/logs
    program=other_log
    cp "$logs/graal/hotspot.log" ../graal-hotspot.log
    javac -d ../other-classes "$logs/../java/Answers.java"
    cp -r "$samples/classes/demo" ../other-classes
}

seed_inlining() {
    start_other_log
    local java=(java -XX:+UnlockDiagnosticVMOptions -Xbatch -XX:CompileCommand=quiet '-XX:CompileCommand=compileonly,Answers*::*' -cp ../other-classes)
    "${java[@]}" -XX:+PrintCompilation -XX:+PrintInlining Answers >printed
    "${java[@]}" -XX:+PrintInlining Answers >alone
    "${java[@]}" -Xlog:jit+compilation=debug,jit+inlining=debug:stdout:tid Answers >xlog
    "${java[@]}" -XX:+PrintCompilation -XX:+PrintInlining -XX:+LogVMOutput -XX:LogFile=output Answers >/dev/null
    tail -n 30 printed | sed 's/Answers/Absent/g' >excerpt
}

seed_graal() {
    start_other_log
    cp "$logs"/graal/optimization-log/* .
    longest=20000
}

seed_truffle() {
    start_other_log
    cp "$logs/truffle/python-trace.log" .
    grep -v $'^\tat ' "$logs/truffle/mini-trace.log" | split -C 6000
}

seed_openj9() {
    start_other_log
    cp "$logs/openj9.vlog" .
}

longest=12288
program=$name
"seed_$name"
# qUncompress reports each corrupt stream on standard error.
QT_LOGGING_RULES='default.warning=false' "../fuzz_$program" -max_total_time="$3" -max_len="$longest" -timeout=10 -artifact_prefix=../ .
