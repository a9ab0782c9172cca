// The allocations of objects and arrays in C2's code, and whether escape analysis removed them.

/** @type {Map<string, {site: Allocation, allocated: number, eliminated: number}>} */
const sites = new Map();

jit.attach({ compiler: "c2" }, {
    allocation(site) {
        if (site.state === "unreached")
            return;
        const key = `${site.method}@${site.bci}`;
        const copies = sites.get(key) || { site, allocated: 0, eliminated: 0 };
        copies[site.state]++;
        copies.site = site;
        sites.set(key, copies);
    },
});

jit.onEnd(() => {
    const rows = Array.from(sites.values(), ({ site, allocated, eliminated }) => ({
        method: site.method,
        bci: site.bci,
        line: jit.probe(site).line,
        class: site.class,
        kind: site.array ? "array" : "object",
        elimination_logged: eliminated === 0 ? "no" : allocated === 0 ? "for all copies" : "for some",
        copies: allocated + eliminated,
    }));
    jit.table("Allocation sites in C2's code", rows.sort((a, b) => a.method.localeCompare(b.method) || a.bci - b.bci),
        "Inlining and recompilation make the copies; they are not execution counts. An allocation in dead code goes "
        + "unlogged, and one elimination can be part of several, as for int[2][2] or an unrolled loop.");
});
