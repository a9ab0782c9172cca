#!/usr/bin/env bash
# Compares a counted run's coverage with JaCoCo's, on Rhino. docs/performance.md has the method.
# Usage: coverage.sh BUILD_FOLDER. It needs Debian's libjacoco-java and librhino-java.
set -euo pipefail
export LC_ALL=C.UTF-8

here=$(cd "$(dirname "$0")" && pwd)
build=$(cd "$1" && pwd)
jars=/usr/share/java
mkdir -p "$build/bench/coverage"
cd "$build/bench/coverage"

program='var words = {}, text = [];
for (var i = 0; i < 20000; i++) text.push((i * i % 977).toString(36));
text.join(" ").replace(/\b(\w)(\w*)\b/g, function (word) { words[word] = (words[word] || 0) + 1; });
var failures = 0;
Object.keys(words).sort().forEach(function (word) {
    try { failures += JSON.parse(word) > 500 ? null.x : 0; } catch (e) { failures++; }
});
print(failures, JSON.stringify(words).length, new Date(0).toISOString(), new java.lang.StringBuilder("a").append(1.5));'
rhino=(-cp "$jars/js.jar" org.mozilla.javascript.tools.shell.Main -e "$program")

rm -f jacoco.exec
jar --extract --file "$jars/org.jacoco.agent.jar" jacocoagent.jar
java "-javaagent:jacocoagent.jar=includes=org.mozilla.javascript.*" "${rhino[@]}"
"$build/jitlens" record --count --force -o counted.log -- java "${rhino[@]}" 2>/dev/null
"$build/jitlens" run lcov counted.log --method 'org.mozilla.javascript.*' -o counted.info 2>/dev/null
java -cp "$jars/org.jacoco.core.jar:$jars/asm-all.jar" "$here/Coverage.java" jacoco.exec "$jars/js.jar" counted.info 2>differences.txt
echo "$PWD/differences.txt lists the lines that differ."
