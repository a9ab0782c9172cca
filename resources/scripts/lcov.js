// The line, branch and method coverage of a counted run, as LCOV's tracefile. A count that is not exact is given as
// its lower bound.

/** @typedef {{methods: Probe[], lines: Record<number, number>, branches: string[]}} Covered */

/** @type {Record<string, Covered>} */
const files = Object.create(null);

/** @param {Probe} probe */
function fileOf(probe) {
    const path = probe.method.split("::")[0].replace(/[^.]*$/, "").replace(/\./g, "/") + probe.file;
    files[path] = files[path] || { methods: [], lines: {}, branches: [] };
    return files[path];
}

// The cases of a switch that lead to the same code are one branch.
/** @param {Probe} probe */
function addBranch(probe) {
    const line = probe.line;
    if (line === undefined || !probe.sides)
        return;
    const covered = fileOf(probe);
    /** @type {Map<number, number>} */
    const byTarget = new Map();
    for (const side of probe.sides)
        byTarget.set(side.target, (byTarget.get(side.target) || 0) + side.count_at_least);
    const block = covered.branches.length;
    const counts = byTarget.size > 1 ? Array.from(byTarget.values()) : [];
    counts.forEach((count, i) => covered.branches.push(`${line},${block},${i},${probe.executions === 0 ? "-" : count}`));
}

// A line has the count of its busiest instruction in each method, and the sum of those.
/** @param {Probe[]} probes of one method */
function addMethod(probes) {
    if (probes[0].file === undefined || probes[0].executions_at_least === undefined)
        return;
    const covered = fileOf(probes[0]);
    /** @type {Map<number, number>} */
    const busiest = new Map();
    for (const probe of probes) {
        const line = probe.line;
        if (line !== undefined && probe.bci < 0)
            covered.methods.push(probe);
        else if (line !== undefined)
            busiest.set(line, Math.max(busiest.get(line) || 0, probe.executions_at_least || 0));
    }
    busiest.forEach((count, line) => covered.lines[line] = (covered.lines[line] || 0) + count);
}

/** @param {string} path @param {Covered} covered */
function printFile(path, { methods, lines, branches }) {
    // A name from a log must not end its line, and LCOV splits at commas.
    const safe = (/** @type {string} */ name) => name.replace(/[\r\n,]/g, "_");
    const numbers = Object.keys(lines).map(Number).sort((a, b) => a - b);
    print([
        `SF:${safe(path)}`,
        ...methods.map(method => `FN:${method.line},${safe(method.method)}`),
        ...methods.map(method => `FNDA:${method.executions_at_least},${safe(method.method)}`),
        `FNF:${methods.length}`,
        `FNH:${methods.filter(method => method.executions_at_least).length}`,
        ...branches.map(branch => `BRDA:${branch}`),
        `BRF:${branches.length}`,
        `BRH:${branches.filter(branch => !/,[-0]$/.test(branch)).length}`,
        ...numbers.map(line => `DA:${line},${lines[line]}`),
        `LF:${numbers.length}`,
        `LH:${numbers.filter(line => lines[line]).length}`,
        "end_of_record",
    ].join("\n"));
}

jit.onEnd(() => {
    if (!jit.has_counts)
        throw new Error("Coverage needs the log of \"jitlens record --count\", as LOG or with --counts.");
    /** @type {Probe[][]} */
    const methods = [];
    for (const probe of jit.probes()) {
        if (methods.length === 0 || methods[methods.length - 1][0].method !== probe.method)
            methods.push([]);
        methods[methods.length - 1].push(probe);
    }
    methods.forEach(addMethod);
    jit.probes({ tags: "branch" }).filter(probe => probe.file !== undefined).forEach(addBranch);
    for (const [path, covered] of Object.entries(files).sort((a, b) => a[0].localeCompare(b[0])))
        printFile(path, covered);
});
