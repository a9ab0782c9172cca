// For each source file of a counted run: how many of its lines ran, and which did not?

jit.onEnd(() => {
    if (!jit.has_counts)
        throw new Error("Line coverage needs the log of \"jitlens record --count\", as LOG or with --counts.");

    /** @type {Map<string, Map<number, boolean>>} */
    const files = new Map();
    for (const probe of jit.probes()) {
        const line = probe.bci >= 0 ? probe.line : undefined;
        const executions = line === undefined ? undefined : probe.executions_at_least;
        if (line === undefined || executions === undefined)
            continue;
        const folder = probe.method.split("::")[0].replace(/[^.]*$/, "").replace(/\./g, "/");
        const file = folder + probe.file;
        const lines = files.get(file) || new Map();
        files.set(file, lines.set(line, lines.get(line) || executions > 0));
    }

    const rows = Array.from(files, ([file, lines]) => {
        const missed = Array.from(lines.keys()).filter(line => !lines.get(line)).sort((a, b) => a - b);
        return { file, lines: lines.size, ran: lines.size - missed.length, not_run: missed.join(" ") };
    });
    const ran = rows.reduce((sum, row) => sum + row.ran, 0);
    const all = rows.reduce((sum, row) => sum + row.lines, 0);
    jit.table(`Line coverage: ${ran} of ${all} lines ran`, rows.sort((a, b) => a.file.localeCompare(b.file)),
        "Classes that never ran are left out. A getter or setter has no counters, so it counts as run only if a "
        + "counted call reached it.");
});
