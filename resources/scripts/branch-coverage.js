// Which sides of each branch ran? Without counts: for each branch that C2 compiled, which had the profile seen?

/** @type {{method: string, bci: number, line?: number, seen: string, taken: number, not_taken: number}[]} */
const branches = [];

jit.attach({ kinds: "branch" }, probe => {
    const row = { method: probe.method, bci: probe.bci, line: probe.line, seen: "neither", taken: 0, not_taken: 0 };
    branches.push(row);
    return {
        event(e) {
            // Every copy reads the same profile, which only grows. So take the largest, never the sum.
            row.taken = Math.max(row.taken, e.taken || 0);
            row.not_taken = Math.max(row.not_taken, e.not_taken || 0);
            row.seen = row.taken ? (row.not_taken ? "both" : "taken") : (row.not_taken ? "not taken" : "neither");
        },
    };
});

// The cases of a switch that lead to the same code are one side.
function showCounted() {
    const rows = jit.probes({ tags: "branch" }).map(probe => {
        const sides = probe.sides || [];
        const targetsOf = (/** @type {Side[]} */ some) => new Set(some.map(side => side.target)).size;
        const isSwitch = sides.length > 0 && sides[0].side === "default";
        return { method: probe.method, bci: probe.bci, line: probe.line, sides: targetsOf(sides),
            ran: targetsOf(sides.filter(side => side.count_at_least > 0)), executions: probe.executions_at_least,
            taken: isSwitch || sides.length === 0 ? undefined : sides[0].count_at_least,
            exact: sides.every(side => side.count !== undefined) ? "yes" : "no" };
    }).filter(row => row.sides > 1);
    const ran = rows.reduce((sum, row) => sum + row.ran, 0);
    const all = rows.reduce((sum, row) => sum + row.sides, 0);
    jit.table(`Branch coverage: ${ran} of ${all} sides ran`,
        rows.sort((a, b) => a.method.localeCompare(b.method) || a.bci - b.bci),
        "A count that is not exact is a lower bound. Classes that never ran are left out.");
}

jit.onEnd(() => {
    if (jit.has_counts)
        return showCounted();
    const covered = branches.filter(row => row.seen === "both").length;
    jit.table(branches.length === 0 ? "Branch coverage: this log tells of no branch"
        : `Branch coverage: both sides seen at ${covered} of ${branches.length} branches`,
        branches.sort((a, b) => a.method.localeCompare(b.method) || a.bci - b.bci),
        "The counts are the JIT's profile at compile time, not exact execution counts. Switches log none.");
});
