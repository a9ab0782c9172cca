#!/usr/bin/env bash
# Makes the sample classes and logs again.
# Usage: make-logs.sh JDK8_HOME [OTHER_JDK_HOME ...]
set -euo pipefail

(($#)) || { sed -n 's/^# Usage/Usage/p' "$0" >&2; exit 2; }
homes=()
for home in "$@"; do
    homes+=("$(cd "$home" && pwd -P)")
done
cd "$(dirname "$0")"

rm -rf classes
mkdir classes
"${homes[0]}/bin/javac" -g -source 8 -target 8 -d classes src/demo/*.java

for home in "${homes[@]}"; do
    feature=$("$home/bin/java" -XshowSettings:properties -version 2>&1 | sed -n 's/.*java.specification.version = \(1\.\)\?//p')
    log=jdk$feature.log
    print=()
    ((feature < 13)) || print=(-XX:CompilerDirectivesFile=print-c2.json -XX:+DebugNonSafepoints)
    # -Xbatch makes the program wait for each compilation, so every run decides alike.
    env -u LD_LIBRARY_PATH "$home/bin/java" -XX:+UnlockDiagnosticVMOptions -XX:+LogCompilation -XX:LogFile="$log" \
        -Xbatch "${print[@]}" -cp classes demo.Tour >/dev/null
    # The header names the JDK's folder, which means nothing on another machine.
    sed -i "s|$home|/opt/jdk-$feature|g" "$log"

    # What the tests check JITLens's table of defaults against.
    for tiering in + -; do
        "$home/bin/java" -XX:+UnlockDiagnosticVMOptions "-XX:${tiering}TieredCompilation" -XX:+PrintFlagsFinal \
            -version 2>/dev/null | awk -v tiering="$tiering" \
            '$2 ~ /Inlin|MaxTrivialSize|TypeProfileMajor/ && $4 ~ /^[0-9]/ { print tiering, $2, $4 }'
    done >"../tests/fixtures/flags/jdk$feature.txt"
done
