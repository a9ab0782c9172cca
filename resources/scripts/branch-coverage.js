// For each branch that C2 compiled: which sides had the profile seen?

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

jit.onEnd(() => {
    const covered = branches.filter(row => row.seen === "both").length;
    jit.table(`Branch coverage: both sides seen at ${covered} of ${branches.length} branches`,
        branches.sort((a, b) => a.method.localeCompare(b.method) || a.bci - b.bci),
        "The counts are the JIT's profile at compile time, not exact execution counts. Switches log none.");
});
