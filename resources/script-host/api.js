// Builds what a script sees, jit and print, around the native ScriptHost, which stays out of its reach.
(function (/** @type {any} */ host, /** @type {any} */ globals, /** @type {string} */ scriptName) {
    "use strict";

    // Taken now, since a script can replace them.
    const { parse, stringify } = JSON;
    const callbacks = ["event", "newClass", "newMethod", "installed", "retired", "thread", "allocation", "output"];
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

    /** @param {any} listener @param {number=} line */
    function wrap(listener, line) {
        const has = (/** @type {string} */ name) => typeof listener[name] === "function";
        /** @type {Record<string, Function>} */
        const wrapped = {};
        for (const name of callbacks.filter(has))
            wrapped[name] = guarded(json => void listener[name](parse(json)), line);
        if (frameCallbacks.some(has)) {
            // A frame ends as the same object that began.
            /** @type {object[]} */
            const open = [];
            const tell = (/** @type {string} */ name, /** @type {any[]} */ ...all) => {
                if (has(name))
                    listener[name](...all);
            };
            wrapped.enter = guarded(json => tell("enter", open[open.push(parse(json)) - 1]), line);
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

    // What can take a class file is fetched only when it is read.
    class Probe {
        /** @param {string} method @param {number} bci */
        constructor(method, bci) {
            this.method = method;
            this.bci = bci;
        }
        get tags() { return parse(host.tagsAt(this.method, this.bci)).tags; }
        get opcode() { return parse(host.tagsAt(this.method, this.bci)).opcode; }
        get file() { return parse(host.sourceAt(this.method, this.bci)).file; }
        get line() { return parse(host.sourceAt(this.method, this.bci)).line; }
        toJSON() {
            const { method, bci, tags, opcode, file, line } = this;
            return { method, bci, tags, opcode, file, line };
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
            const names = callbacks.concat(frameCallbacks).join(", ");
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
        probes: (/** @type {any} */ filter) => parse(host.probes(termsOf(filter))).map(globals.jit.probe),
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
