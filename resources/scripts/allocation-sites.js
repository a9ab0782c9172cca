// How many objects and arrays each site allocated. Without counts: the allocations in C2's code, and whether escape
// analysis removed them.

/** @type {Record<string, {site: Allocation, allocated: number, eliminated: number}>} */
const sites = Object.create(null);

jit.attach({ compiler: "c2" }, {
    allocation(site) {
        if (site.state === "unreached")
            return;
        const key = `${site.method}@${site.bci}`;
        const copies = sites[key] || { site, allocated: 0, eliminated: 0 };
        copies[site.state]++;
        copies.site = site;
        sites[key] = copies;
    },
});

function showCounted() {
    const rows = jit.probes({ tags: "allocation", executions: 1 }).map(probe => {
        const objects = probe.completions || { count_at_least: 0 };
        const copies = sites[`${probe.method}@${probe.bci}`];
        return { objects: objects.count_at_least, exact: objects.count === undefined ? "no" : "yes",
            method: probe.method, bci: probe.bci, line: probe.line, class: probe.class,
            elimination_logged: copies && eliminationOf(copies), sampled_bytes: probe.allocated_bytes };
    });
    jit.table("Objects allocated by site", rows.sort((a, b) => b.objects - a.objects),
        "These are the objects that the bytecode asks for; C2 can eliminate them. A count that is not exact is a lower "
        + "bound, and new int[2][2] counts once.");
}

/** @param {{allocated: number, eliminated: number}} copies */
function eliminationOf({ allocated, eliminated }) {
    return eliminated === 0 ? "no" : allocated === 0 ? "for all copies" : "for some";
}

jit.onEnd(() => {
    if (jit.has_counts)
        return showCounted();
    const rows = Object.values(sites).map(({ site, allocated, eliminated }) => ({
        method: site.method,
        bci: site.bci,
        line: jit.probe(site).line,
        class: site.class,
        kind: site.array ? "array" : "object",
        elimination_logged: eliminationOf({ allocated, eliminated }),
        copies: allocated + eliminated,
    }));
    jit.table("Allocation sites in C2's code", rows.sort((a, b) => a.method.localeCompare(b.method) || a.bci - b.bci),
        "Inlining and recompilation make the copies; they are not execution counts. An allocation in dead code goes "
        + "unlogged, and one elimination can be part of several, as for int[2][2] or an unrolled loop.");
});
