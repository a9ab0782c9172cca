// How many decisions and fired traps fall on each sort of instruction.

/** @type {Map<string, {tag: string, probes: number, events: number}>} */
const totals = new Map();

jit.attach({}, probe => {
    const tags = probe.tags;
    const rows = (tags.length > 0 ? tags : ["(none)"]).map(tag => {
        const row = totals.get(tag) || { tag, probes: 0, events: 0 };
        totals.set(tag, row);
        row.probes++;
        return row;
    });
    return { event: () => rows.forEach(row => row.events++) };
});

jit.onEnd(() => jit.table("Events by tag", Array.from(totals.values()).sort((a, b) => b.events - a.events),
    "These count what the JIT did at each copy of a site, not how often the code ran. An instruction can have several "
    + "tags."));
