#!/usr/bin/env bash
# Compiles the service of tests/fixtures/java/service into a folder, and prints its class path.
# Usage: build-service.sh FOLDER
set -euo pipefail

sources=$(cd "$(dirname "$0")/../fixtures/java/service" && pwd)
mkdir -p "$1/src/shop" "$1/classes"
folder=$(cd "$1" && pwd)
jackson=$(printf '/usr/share/java/jackson-%s.jar:' core annotations databind)

# Writes out each comment of the form "N times: text", as the tests do.
for source in "$sources"/*.java; do
    perl -pe 's{/\* (\d+) times: (.*?) \*/}{my ($count, $text) = ($1, $2);
        join " ", map { my $n = $_; $text =~ s/#\+/$n + 1/ger =~ s/#/$n/gr } 1 .. $count}ge' \
        "$source" >"$folder/src/shop/${source##*/}"
done
javac -g --release 8 -nowarn -cp "$jackson" -d "$folder/classes" "$folder"/src/shop/*.java
echo "$jackson$folder/classes"
