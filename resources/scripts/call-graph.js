// Which method called which, and how often, in a counted run.

jit.onEnd(() => {
    if (!jit.has_counts)
        throw new Error("A call graph needs the log of \"jitlens record --count\", as LOG or with --counts.");

    /** @type {Record<string, {calls: number, exact: string, method: string, callee: string, sites: number}>} */
    const edges = Object.create(null);
    for (const probe of jit.probes({ tags: "call", executions: 1 })) {
        const callees = probe.callees || [];
        const unknown = (probe.executions_at_least || 0) - callees.reduce((sum, each) => sum + each.count_at_least, 0);
        const rest = { method: probe.opcode === "invokedynamic" ? "(invokedynamic)" : "(unknown)",
            count: probe.executions === undefined ? undefined : unknown, count_at_least: unknown };
        for (const callee of unknown > 0 ? [...callees, rest] : callees) {
            const key = `${probe.method} ${callee.method}`;
            const edge = edges[key] || { calls: 0, exact: "yes", method: probe.method, callee: callee.method, sites: 0 };
            edge.calls += callee.count_at_least;
            edge.sites++;
            if (callee.count === undefined)
                edge.exact = "no";
            edges[key] = edge;
        }
    }
    jit.table("Call graph", Object.values(edges).sort((a, b) => b.calls - a.calls),
        "A count that is not exact is a lower bound. A callee is unknown where the JVM named no receiver.");
});
