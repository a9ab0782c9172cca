// How often each sort of instruction ran in a counted run.

jit.onEnd(() => {
    if (!jit.has_counts)
        throw new Error("Executions need the log of \"jitlens record --count\", as LOG or with --counts.");

    /** @type {Map<string, {tag: string, executions: number, probes: number, inexact_probes: number}>} */
    const totals = new Map();
    for (const probe of jit.probes({ executions: 1 })) {
        const { tags, executions } = probe;
        for (const tag of tags.length > 0 ? tags : ["(none)"]) {
            const row = totals.get(tag) || { tag, executions: 0, probes: 0, inexact_probes: 0 };
            row.executions += executions || probe.executions_at_least || 0;
            row.probes++;
            row.inexact_probes += executions === undefined ? 1 : 0;
            totals.set(tag, row);
        }
    }
    jit.table("Executions by tag", Array.from(totals.values()).sort((a, b) => b.executions - a.executions),
        "With inexact probes, a sum is a lower bound. An instruction can have several tags, and root counts the "
        + "methods' entries.");
});
