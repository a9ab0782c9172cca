#!/usr/bin/env bash
# Times the MCP server's answers on the large log, and the export of a javac recording.
# docs/performance.md has the method. Usage: servers.sh BUILD_FOLDER
set -euo pipefail
export LC_ALL=C.UTF-8

build=$(cd "$1" && pwd)
cd "$build/bench"
[[ -f large.log ]] || { echo "Run ./dev bench first, which records large.log." >&2; exit 1; }

coproc server { "$build/jitlens" mcp large.log; }

# Prints the milliseconds from the request to the whole answer.
ask() {
    local start=${EPOCHREALTIME/./} answer
    printf '{"jsonrpc":"2.0","id":1,"method":"tools/call","params":{"name":"%s","arguments":%s}}\n' "$1" "$2" >&"${server[1]}"
    read -r answer <&"${server[0]}"
    [[ $answer == *'"isError":false'* ]] || { echo "$answer" >&2; exit 1; }
    printf '%8d' $(((${EPOCHREALTIME/./} - start + 500) / 1000))
}

# Opens the log and its class path.
ask findings '{"filter":"owner:app"}' >/dev/null
printf '%-48s%8s%8s  (ms; at most 50 again)\n' '' first again
for tool in where_time_goes findings deoptimisations loops allocations; do
    printf '%-48s' "$tool, the whole run"
    ask $tool '{}'
    ask $tool '{}'
    echo
done
for method in java.util.HashMap::getNode java.lang.String::hashCode; do
    for tool in explain_method inlining deoptimisations loops allocations; do
        printf '%-48s' "$tool, $method"
        ask $tool "{\"method\":\"$method\"}"
        ask $tool "{\"method\":\"$method\"}"
        echo
    done
done

scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cd "$scratch"
jdk=$(dirname "$(dirname "$(readlink -f "$(command -v javac)")")")
jar xf "$jdk/lib/src.zip" java.base/java/util
find java.base -name '*.java' >sources
"$build/jitlens" record -o javac.log javac -nowarn --patch-module java.base=java.base -d classes @sources 2>/dev/null
/usr/bin/time -f 'export: %e s' "$build/jitlens" export javac.log -o javac.html
echo "$(stat -c %s javac.html) bytes, of a log of $(stat -c %s javac.log)  (at most 10,000,000)"
/usr/bin/time -f 'Chromium starts, opens it and ends: %e s  (at most 2)' sh -c \
    'chromium --headless --no-sandbox --disable-gpu --user-data-dir=browser --screenshot=javac.png javac.html >/dev/null 2>&1'
