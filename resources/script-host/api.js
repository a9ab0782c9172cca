// Builds what a script sees, jit and print, around the native ScriptHost, which stays out of its reach.
(function (/** @type {any} */ host, /** @type {any} */ globals, /** @type {string} */ scriptName) {
    "use strict";

    // Taken now, since a script can replace them.
    const { parse, stringify } = JSON;
    const { freeze } = Object;
    const jsonCallbacks = ["newClass", "newMethod", "installed", "retired", "thread", "output"];
    const objectCallbacks = ["event", "allocation"];
    const frameCallbacks = ["enter", "leave", "fail"];
    /** @type {Array<() => string | undefined>} */
    const endings = [];

    // The innermost line of the user's script on an error's stack.
    /** @param {any} error */
    function lineOf(error) {
        const found = error instanceof Error && /script:(\d+)/.exec(error.stack || "");
        return found ? Number(found[1]) : undefined;
    }

    /** @param {any} error @param {number | undefined} otherLine for a thrown value that has no stack */
    function describe(error, otherLine) {
        const isSyntaxError = error instanceof SyntaxError;
        const line = lineOf(error) || (isSyntaxError && /** @type {any} */ (error).lineNumber) || otherLine;
        let text = "an exception";
        try {
            text = String(error);
        } catch (unprintable) {
            // It has no text of its own.
        }
        return `${scriptName}:${line || 1}: ${text}`;
    }

    // Gives what the callback throws as a message.
    /** @param {(...all: any[]) => any} callback @param {number=} line */
    function guarded(callback, line) {
        return (/** @type {any} */ first, /** @type {any} */ second) => {
            try {
                return callback(first, second);
            } catch (error) {
                return describe(error, line);
            }
        };
    }

    // Samples share their frames, which are fetched once.
    /** @type {{frame: StackFrame, caller: number}[]} */
    const stackFrames = [];

    /** @param {any} sample */
    function withStack(sample) {
        const stack = [];
        for (let id = sample.stack; id >= 0;) {
            const node = stackFrames[id] || parse(host.stackFrame(id));
            stackFrames[id] = node;
            stack.push(freeze(node.frame));
            id = node.caller;
        }
        sample.stack = stack;
        return sample;
    }

    /** @param {any} listener @param {number=} line */
    function wrap(listener, line) {
        const has = (/** @type {string} */ name) => typeof listener[name] === "function";
        /** @type {Record<string, Function>} */
        const wrapped = {};
        for (const name of jsonCallbacks.filter(has))
            wrapped[name] = guarded(json => void listener[name](parse(json)), line);
        for (const name of objectCallbacks.filter(has))
            wrapped[name] = guarded(object => void listener[name](object), line);
        if (has("sample"))
            wrapped.sample = guarded(sample => void listener.sample(withStack(sample)), line);
        if (frameCallbacks.some(has)) {
            // A frame ends as the same object that began.
            /** @type {object[]} */
            const open = [];
            const tell = (/** @type {string} */ name, /** @type {any[]} */ ...all) => {
                if (has(name))
                    listener[name](...all);
            };
            wrapped.enter = guarded(frame => tell("enter", open[open.push(frame) - 1]), line);
            wrapped.leave = guarded(() => tell("leave", open.pop()), line);
            wrapped.fail = guarded(json => tell("fail", open.pop(), parse(json)), line);
        }
        return wrapped;
    }

    // The filter as [term, value] pairs, in the spelling of the command line.
    /** @param {any} filter */
    function termsOf(filter = {}) {
        if (typeof filter !== "object" || filter === null || Array.isArray(filter))
            throw new TypeError("A filter is an object, such as { tags: [\"call\"] }. {} selects everything.");
        const terms = [];
        for (const [name, value] of Object.entries(filter).filter(entry => entry[1] !== undefined)) {
            const isRange = /^(lines?|time)$/.test(name) && Array.isArray(value) && typeof value[0] === "number";
            if (isRange && value.length !== 2)
                throw new TypeError(`The filter's ${name} is [from, to]. Give several as text: ["9", "11-13"].`);
            const values = isRange ? [value.map((/** @type {number} */ end) => end === Infinity ? "" : end).join("-")]
                : Array.isArray(value) ? value : [value];
            if (values.length === 0 && name !== "exclude")
                throw new TypeError(`The filter's ${name} is an empty list. Leave it out to select everything.`);
            terms.push(...values.map(each => [name, String(each)]));
        }
        const objection = host.objection(stringify(terms));
        if (objection)
            throw new TypeError(objection);
        return stringify(terms);
    }

    // An exact count is its own bounds, so that a script can sum those without asking which it has.
    /** @param {any} object @param {string} key */
    function withBounds(object, key = "count") {
        if (object && object[key] !== undefined)
            object[`${key}_at_least`] = object[`${key}_at_most`] = object[key];
        return object;
    }

    /** @param {any[] | undefined | null} list */
    const eachWithBounds = list => list ? list.map(each => withBounds(each)) : undefined;
    /** @param {Site} site */
    const countsAt = site => withBounds(parse(host.countsAt(site.method, site.bci)), "executions");

    // What can take a class file, counts or samples is fetched only when it is read.
    class Probe {
        /** @param {string} method @param {number} bci */
        constructor(method, bci) {
            this.method = method;
            this.bci = bci;
        }
        get tags() { return parse(host.instructionAt(this.method, this.bci)).tags; }
        get opcode() { return parse(host.instructionAt(this.method, this.bci)).opcode; }
        get class() { return parse(host.instructionAt(this.method, this.bci)).class; }
        get file() { return parse(host.sourceAt(this.method, this.bci)).file; }
        get line() { return parse(host.sourceAt(this.method, this.bci)).line; }
        get executions() { return countsAt(this).executions; }
        get executions_at_least() { return countsAt(this).executions_at_least; }
        get executions_at_most() { return countsAt(this).executions_at_most; }
        get inexact() { return countsAt(this).inexact; }
        get completions() { return withBounds(countsAt(this).completions); }
        get sides() { return eachWithBounds(countsAt(this).sides); }
        get receivers() { return eachWithBounds(countsAt(this).receivers); }
        get other_receivers() { return countsAt(this).other_receivers; }
        get callees() { return eachWithBounds(parse(host.calleesAt(this.method, this.bci))); }
        get samples() { return parse(host.samplesAt(this.method, this.bci)).samples; }
        get total_samples() { return parse(host.samplesAt(this.method, this.bci)).total_samples; }
        get allocated_bytes() { return parse(host.samplesAt(this.method, this.bci)).allocated_bytes; }
        toJSON() {
            const { method, bci, tags, opcode, file, line, executions } = this;
            return { method, bci, tags, opcode, file, line, executions };
        }
    }

    /** @param {any} filter @param {any} listener @param {{known?: boolean}} options */
    function attach(filter, listener, options = {}) {
        const terms = termsOf(filter);
        const line = lineOf(new Error());
        let number = 0;
        if (typeof listener === "function") {
            number = host.attachFactory(terms, guarded((method, bci) => {
                const made = listener(new Probe(method, bci));
                if (made === undefined || made === null)
                    return undefined;
                if (!["event", ...frameCallbacks].some(name => typeof made[name] === "function"))
                    throw new TypeError("A factory gives nothing, or an object with event, enter, leave or fail.");
                return wrap(made, line);
            }, line));
        } else if (listener && Object.keys(wrap(listener)).length > 0) {
            number = host.attach(terms, wrap(listener, line), Boolean(options.known));
        } else {
            const names = objectCallbacks.concat("sample", jsonCallbacks, frameCallbacks).join(", ");
            throw new TypeError(`jit.attach takes a filter, then a factory or an object with some of ${names}.`);
        }
        return { dispose: () => void host.dispose(number), get disposed() { return host.isDisposed(number); } };
    }

    /** @param {any} value */
    function textOf(value) {
        const text = String(value);
        return text.includes("[object Object]") ? stringify(value) : text;
    }

    globals.print = (/** @type {any[]} */ ...all) => void host.print(all.map(textOf).join(" "));
    globals.console = { log: globals.print };
    globals.jit = {
        jvm: parse(host.jvm()),
        attach,
        probe: (/** @type {Site} */ site) => new Probe(String(site.method), Number(site.bci)),
        probes(/** @type {any} */ filter) {
            const all = [];
            for (const { method, bcis } of parse(host.probes(termsOf(filter)))) {
                for (const bci of bcis)
                    all.push(new Probe(method, bci));
            }
            return all;
        },
        loops: (/** @type {any} */ filter) => parse(host.report("loops", termsOf(filter))),
        allocations: (/** @type {any} */ filter) => parse(host.report("allocations", termsOf(filter))),
        get has_counts() { return host.hasCounts(); },
        get java_samples() { return host.javaSamples(); },
        table(/** @type {any} */ title, /** @type {any} */ rows, note = "") {
            // A missing cell keeps its column's place.
            const json = stringify(rows, (_, cell) => cell === undefined ? null : cell);
            host.table(String(title), String(note), String(json));
        },
        onEnd(/** @type {any} */ callback) {
            if (typeof callback !== "function")
                throw new TypeError("jit.onEnd takes a function.");
            endings.push(/** @type {any} */ (guarded(() => void callback(), lineOf(new Error()))));
        },
    };

    function end() {
        let failure;
        for (let i = 0; i < endings.length && !failure; ++i)
            failure = endings[i]();
        return failure;
    }
    return { describe, end };
});
