#!/usr/bin/env bash
# Counts how often "check --baseline" fails on ordinary runs of the service: unchanged, and with one cure switched off.
# Usage: baseline-noise.sh BUILD_FOLDER [RUNS_FOLDER]. Runs that RUNS_FOLDER holds already are used again.
set -euo pipefail

here=$(cd "$(dirname "$0")" && pwd)
jitlens=$(cd "$1" && pwd)/jitlens
requests=${REQUESTS:-30000}
read -ra kinds <<<"${KINDS:-recorded plain}"
read -ra planted <<<"${PLANTED:-tariff rules}"
if (($# > 1)); then
    runs=$2
else
    runs=$(mktemp -d)
    trap 'rm -rf "$runs"' EXIT
fi
class_path=$("$here/build-service.sh" "$runs")
cd "$runs"

# Prints the log of a run, given its kind, its name, its number and the cures that are on.
log_of() {
    local log=$2-$3.log
    [[ -f $log ]] || "$jitlens" record -o "$log" -- java -Dcures="$4" -cp "$class_path" shop.Service "$requests" &>/dev/null
    # Away from its recording's folder, a log has neither samples nor the places of its classes.
    if [[ $1 == plain ]]; then
        mkdir -p plain
        cp "$log" plain
        log=plain/$log
    fi
    echo "$log"
}

# Takes a kind, and the name and cures of the baselines and of the runs that are checked against them.
count_failures() {
    local failed=0 pair status
    for pair in {1..10}; do
        status=0
        "$jitlens" check "$(log_of "$1" "$4" $((pair + 1)) "$5")" --baseline "$(log_of "$1" "$2" "$pair" "$3")" \
            &>"$1-$4-$pair.verdict" || status=$?
        ((status <= 1)) || exit "$status"
        failed=$((failed + status))
    done
    echo "$1, $2 against $4: $failed of 10 fail"
}

for kind in "${kinds[@]}"; do
    count_failures "$kind" cured all cured all
    count_failures "$kind" uncured none uncured none
    for problem in "${planted[@]}"; do
        others=$(printf '%s\n' tariff rules total plugin rounding zones layers audit | grep -vx "$problem" | paste -sd,)
        count_failures "$kind" cured all "$problem" "$others"
    done
done
