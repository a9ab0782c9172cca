// What a JITLens script can use. Put this file beside yours, and an editor completes and checks it.

type OneOrMore<T> = T | T[];
type Compiler = "c1" | "c2" | "jvmci" | "openj9";
type Tag = "root" | "call" | "branch" | "loop" | "allocation" | "lock" | "cast" | "throw" | "literal" | "field_read"
    | "field_write" | "element_read" | "element_write" | "variable_read" | "variable_write" | "arithmetic";
type Kind = "inline_success" | "inline_fail" | "intrinsic" | "virtual_call" | "direct_call" | "branch" | "trap"
    | "deopt" | "hot_throw" | "eliminated_allocation" | "eliminated_boxing" | "eliminated_lock" | "string_concat"
    | "forced_deopt" | "loop_transformation" | "performance_warning";

/** All terms must hold, and any one value of a term. */
interface Filter {
    /** Patterns such as "acme.*" or "Reader::next", for the method that the site is in. */
    method?: OneOrMore<string>;
    exclude?: OneOrMore<string>;
    /** Leaves out the JDK's packages. */
    mine?: boolean;
    /** Whose code the site is in. */
    owner?: OneOrMore<"app" | "library" | "jdk">;
    /** The source file: "Reader.java", "acme/*.kt". */
    file?: OneOrMore<string>;
    /** One line, the first and the last, or text such as "9,11-13". */
    lines?: number | [number, number] | OneOrMore<string>;
    tags?: OneOrMore<Tag>;
    kinds?: OneOrMore<Kind>;
    /** The JVM's words; * is any text. */
    reason?: OneOrMore<string>;
    compiler?: OneOrMore<Compiler>;
    tier?: OneOrMore<number>;
    compile_id?: OneOrMore<number>;
    /** Seconds since the JVM started. The end can be Infinity. */
    time?: [number, number];
    /** Of samples; * is any text. */
    thread?: OneOrMore<string>;
    /** The least share of the Java threads' samples, with those of callees: 0.01 or "1%". */
    heat?: number | string;
    /** The least number of executions in the counted run. */
    executions?: number;
}

interface Site {
    /** "java.util.HashMap::get(Ljava/lang/Object;)Ljava/lang/Object;" */
    method: string;
    /** -1 is the method's entry. */
    bci: number;
}

type Inexact = "exceptions" | "unwatched_exceptions" | "disagreement" | "may_have_raced" | "saturated" | "no_counters"
    | "unprofiled_calls";

/** From a counted run. */
interface Counted {
    /** Only if it is exact. */
    count?: number;
    count_at_least: number;
    count_at_most?: number;
    inexact?: Inexact;
}

interface Side extends Counted {
    side: "taken" | "not_taken" | "default" | "case";
    /** Of a case. */
    key?: number;
    target: number;
}

/** One site, however many compilations and inline paths copy it. */
interface Probe extends Site {
    readonly tags: Tag[];
    readonly opcode?: string;
    readonly file?: string;
    readonly line?: number;
    /** What an allocation makes: "acme.Point", "int[]". */
    readonly class?: string;

    /** From here on, only with counts. How often it started, if that is exact; at a method's entry, its calls. */
    readonly executions?: number;
    readonly executions_at_least?: number;
    readonly executions_at_most?: number;
    readonly inexact?: Inexact;
    /** The executions that no exception ended. */
    readonly completions?: Counted;
    /** Of a branch or a switch. */
    readonly sides?: Side[];
    /** Of a virtual call, the commonest first. The JVM names the first eight that it meets. */
    readonly receivers?: (Counted & { class: string })[];
    /** The calls on further classes. */
    readonly other_receivers?: number;
    /** The methods that a call reached, as far as they are known. */
    readonly callees?: (Counted & { method: string })[];

    /** From here on, only with samples. At a method's entry, those of the whole method. */
    readonly samples?: number;
    /** With those of the methods that it called, inlined or not. */
    readonly total_samples?: number;
    /** Estimated from allocation samples. */
    readonly allocated_bytes?: number;
}

interface StackFrame extends Site {
    /** It is no Java code, and its method is a symbol. */
    native?: true;
}

interface Sample {
    /** In seconds, if the profile has times. */
    time?: number;
    thread: string;
    /** How many samples it stands for. */
    count: number;
    /** As in the report time-split: "interpreter", "c1", "c2", "gc" and so on. */
    where: string;
    compile_id?: number;
    /** The innermost first. Samples share their frames, which are frozen. */
    stack: StackFrame[];
}

/** What the rows of the reports loops and allocations share. */
interface Inspected extends Site {
    line?: number;
    compile_id: number;
    compiled_method: string;
    state: string;
    why?: string;
    /** In words. */
    verdict: string;
}

interface Loop extends Inspected {
    /** 0 for scalar code. */
    vector_bits?: number;
    elements_per_pass?: number;
    /** These three count what stays inside the loop. */
    range_checks?: number;
    calls?: number;
    allocations?: number;
    samples?: number;
}

interface InspectedAllocation extends Inspected {
    class: string;
    escapes_at?: Site;
    bytes?: number;
}

/** One copy of a method. */
interface Frame {
    method: string;
    compile_id: number;
    compiler?: Compiler;
    tier: number;
    /** The calls through which it was inlined, outermost first. */
    path: Site[];
    /** It is on a fired trap's stack. */
    deopt?: true;
}

/** As "jitlens events" prints it. */
interface JitEvent extends Frame, Site {
    kind: Kind;
    reason?: string;
    action?: string;
    /** Of an inlined virtual call that was bound because no other implementation was loaded. */
    only_implementation?: true;
    /** Of a deopt or forced_deopt in code whose loss was counted already. */
    follows_loss?: true;
    /** Of a forced_deopt that moves a loop from C1's code to better code. */
    loop_upgrade?: true;
    /** Of a deopt, in seconds; of a forced_deopt, the last time that the log gives before it. */
    time?: number;
    callee?: string;
    callee_bytes?: number;
    count?: number;
    intrinsic?: string;
    receiver?: string;
    /** All calls at a site with receivers, whichever class got them. */
    site_count?: number;
    receivers?: { class: string; count: number }[];
    target?: number;
    taken?: number;
    not_taken?: number;
    class?: string;
    preallocated?: boolean;
    arguments?: number;
}

interface Compilation {
    method: string;
    compile_id: number;
    compiler?: Compiler;
    tier: number;
    bytes: number;
    osr_bci?: number;
    native_bytes?: number;
    /** Each in seconds. */
    queued?: number;
    started?: number;
    installed?: number;
    retired?: number;
    retire_reason?: string;
}

/** One copy of an allocating instruction. */
interface Allocation extends Frame, Site {
    /** "acme.Point", "int[]" */
    class: string;
    array: boolean;
    /** Allocated: the log gives no sign that it is gone. Unreached: it lies behind a trap, and was not compiled. */
    state: "allocated" | "eliminated" | "unreached";
}

interface ProbeListener {
    event?(event: JitEvent): void;
    enter?(frame: Frame): void;
    leave?(frame: Frame): void;
    /** In place of leave, for the root of a compilation that failed or never finished. */
    fail?(frame: Frame, reason: string): void;
}

interface Listener extends ProbeListener {
    newClass?(name: string): void;
    newMethod?(method: string): void;
    installed?(compilation: Compilation): void;
    retired?(compilation: Compilation): void;
    thread?(thread: { name: string; thread: number; compiler?: Compiler; time?: number }): void;
    allocation?(site: Allocation): void;
    sample?(sample: Sample): void;
    /** A line of the JVM's own output. */
    output?(line: { text: string; thread: number; time: number }): void;
}

interface Binding {
    /** Stops delivery at once, and for good. */
    dispose(): void;
    readonly disposed: boolean;
}

declare const jit: {
    readonly jvm: { name: string; version: string; arguments: string; command: string };
    /** With known, the listener first hears the classes and methods that have appeared so far. */
    attach(filter: Filter, listener: Listener, options?: { known?: boolean }): Binding;
    /** The factory is called on each probe's first event. */
    attach(filter: Filter, factory: (probe: Probe) => ProbeListener | void): Binding;
    /** With counts, also those of the methods that were never compiled, in each class that ran. */
    probes(filter?: Filter): Probe[];
    /** Those in C2's best compilations, as the reports of these names list them. */
    loops(filter?: Filter): Loop[];
    allocations(filter?: Filter): InspectedAllocation[];
    /** It is a counted run, or has the counts of one. */
    readonly has_counts: boolean;
    /** What shares of heat are of; 0 without samples. */
    readonly java_samples: number;
    /** The probe of an event or another site. */
    probe(site: Site): Probe;
    /** Each key becomes a column. A row with a method leads to its code, by bci, compile_id and path if it has them. */
    table(title: string, rows: object[], note?: string): void;
    onEnd(callback: () => void): void;
};

declare function print(...values: unknown[]): void;
declare const console: { log: typeof print };
