// For each source file of a counted run: how many of its lines ran, and which did not?

jit.onEnd(() => {
    if (!jit.has_counts)
        throw new Error("Line coverage needs the log of \"jitlens record --count\", as LOG or with --counts.");

    /** @type {Record<string, Record<number, boolean>>} */
    const files = Object.create(null);
    for (const probe of jit.probes()) {
        const line = probe.bci >= 0 ? probe.line : undefined;
        const executions = line === undefined ? undefined : probe.executions_at_least;
        if (line === undefined || executions === undefined)
            continue;
        const folder = probe.method.split("::")[0].replace(/[^.]*$/, "").replace(/\./g, "/");
        const file = folder + probe.file;
        const lines = files[file] = files[file] || {};
        lines[line] = lines[line] || executions > 0;
    }

    const rows = Object.entries(files).map(([file, lines]) => {
        const numbers = Object.keys(lines).map(Number).sort((a, b) => a - b);
        const missed = numbers.filter(line => !lines[line]);
        return { file, lines: numbers.length, ran: numbers.length - missed.length, not_run: missed.join(" ") };
    });
    const ran = rows.reduce((sum, row) => sum + row.ran, 0);
    const all = rows.reduce((sum, row) => sum + row.lines, 0);
    jit.table(`Line coverage: ${ran} of ${all} lines ran`, rows.sort((a, b) => a.file.localeCompare(b.file)),
        "Classes that never ran are left out. A line whose count is not known counts as not run.");
});
