// Virtual calls by their receiver classes. Without counts: by those that C2's profile had seen, of which the JVM records
// two.

/** @type {{probe: Probe, calls: number, receivers: {class: string, count: number}[]}[]} */
const sites = [];

jit.attach({ tags: "call", compiler: "c2" }, probe => {
    /** @type {typeof sites[0]} */
    const site = { probe, calls: 0, receivers: [] };
    sites.push(site);
    return {
        event(e) {
            // Every copy reads the same profile, which only grows. So keep the fullest, never the sum.
            const calls = e.site_count || 0;
            if (e.receivers && calls >= site.calls)
                Object.assign(site, { calls, receivers: e.receivers });
        },
    };
});

function showCounted() {
    const rows = jit.probes({ tags: "call", executions: 1 }).filter(probe => probe.receivers).map(probe => {
        const receivers = probe.receivers || [];
        return { method: probe.method, bci: probe.bci, line: probe.line,
            types: probe.other_receivers ? `${receivers.length + 1} or more` : String(receivers.length),
            calls: probe.executions_at_least || 0, exact: receivers.every(each => each.count !== undefined) ? "yes" : "no",
            classes: receivers.map(each => `${each.class} ${each.count_at_least}`).join(", ") };
    });
    jit.table("Receivers by call site", rows.sort((a, b) => b.types.localeCompare(a.types) || b.calls - a.calls),
        "The counts are of the whole counted run. One that is not exact is a lower bound.");
}

jit.onEnd(() => {
    if (jit.has_counts)
        return showCounted();
    const rows = sites.filter(site => site.receivers.length > 0).map(({ probe, calls, receivers }) => {
        const others = calls - receivers.reduce((sum, receiver) => sum + receiver.count, 0);
        const types = receivers.length === 2 && others > 0 ? "3 or more" : String(receivers.length);
        const classes = receivers.map(receiver => receiver.class).join(", ");
        return { method: probe.method, bci: probe.bci, line: probe.line, types, calls, classes };
    });
    jit.table("Call sites by number of receiver types",
        rows.sort((a, b) => b.types.localeCompare(a.types) || b.calls - a.calls),
        "The counts are the JIT's profile at compile time, not exact execution counts. A call with only one possible "
        + "target has no such profile.");
});
