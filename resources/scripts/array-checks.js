// Array accesses whose range check or store check failed in compiled code, or so often before that C2 compiled the
// throw in.

/** @type {{method: string, bci: number, line?: number, access?: string, check: string, traps_fired: number,
 *          throw_compiled_in: string}[]} */
const failed = [];

jit.attach({ tags: ["element_read", "element_write"], kinds: ["deopt", "hot_throw"],
    reason: ["range_check", "array_check", "class_check"] }, probe => {
    /** @type {Record<string, typeof failed[0]>} */
    const rows = {};
    return {
        event(e) {
            const check = e.reason === "range_check" ? "range" : "store";
            if (!rows[check]) {
                rows[check] = { method: probe.method, bci: probe.bci, line: probe.line, access: probe.opcode, check,
                    traps_fired: 0, throw_compiled_in: "no" };
                failed.push(rows[check]);
            }
            if (e.kind === "deopt")
                rows[check].traps_fired++;
            else
                rows[check].throw_compiled_in = "yes";
        },
    };
});

jit.onEnd(() => jit.table("Array accesses whose checks failed", failed.sort((a, b) => b.traps_fired - a.traps_fired),
    "The log shows only some failures, so these are not exact counts. A store trap can also be a valid store into an "
    + "array of a subclass."));
