#include "model/analysis/reasons.h"

namespace jitlens {
namespace {

constexpr std::string_view C1Inlined = "The callee is small, and C1 knows the call's one target.";
constexpr std::string_view ClassNotReady =
    "The callee's class was not ready when the caller was compiled. A later compilation may inline the call.";
constexpr std::string_view HandleNotConstant =
    "The compiler inlines through a method handle only if the handle is a constant, such as the value of a static "
    "final field. This one is not. When the handle's own adapter code is compiled on its own, it never is.";
constexpr std::string_view HandleTypesDiffer =
    "The method handle's target does not fit the types at this call. That happens on a path that cannot run, so the "
    "compiler leaves a plain call.";
constexpr std::string_view UnpairedLocks =
    "The JVM cannot prove that the callee releases each lock that it takes, so neither C1 nor C2 compiles or inlines "
    "it. Bytecode generators cause this, and so does a synchronized block inside another on the same variable.";
constexpr std::string_view OrderedInline =
    "A -XX:CompileCommand option or a directives file asks to inline this method.";
constexpr std::string_view OrderedCall =
    "A -XX:CompileCommand option (dontinline or exclude) or a directives file forbids inlining this method.";
constexpr std::string_view Replayed = "The JVM is replaying a recorded compilation, and repeats its decision.";
constexpr std::string_view NativeHandle =
    "The method handle leads to a native function, which has no bytecode to inline.";

constexpr Reason C1InlineReasons[]{
    {"inline", "", C1Inlined},
    {"receiver is statically known", "", C1Inlined},
    {"intrinsic", "", "C1 has its own machine code for this method, and uses no bytecode."},

    {"callee is too large", "{c1Size}",
     "C1 inlines only small methods, and its limit shrinks by a tenth at each inline level. C2 decides anew, with a "
     "much higher limit for hot calls.",
     "C1MaxInlineSize"},
    {"callee uses too much stack", "it needs too many stack slots and locals, and {flag}",
     "C1 keeps its frames small: it counts the callee's operand stack and its locals, but not its parameters. C2 has "
     "no such limit.",
     "C1InlineStackLimit"},
    {"inlining too deep", "{depth}, and {flag}", "The chain of inlined calls is as long as C1 allows. C2 decides anew.",
     "C1MaxInlineLevel"},
    {"recursive inlining too deep", "recursive, and {flag}",
     "The callee is already on this inline path, more often than the flag allows.", "C1MaxRecursiveInlineLevel"},
    {"total inlining greater than DesiredMethodLimit", "the inlining budget is spent, and {flag}",
     "C1 has inlined as many bytes into this compilation as it may. No flag of a release build changes that, but C2 "
     "decides anew.",
     "DesiredMethodLimit"},
    {"no static binding", "no single target is known",
     "C1 cannot prove which method this call reaches, and does not guess from profiles as C2 does. JDK 17 and later "
     "also say this of a static method whose class is not initialised yet."},
    {"not inlineable", "{notInlineable}",
     "The callee's class was not loaded or linked, or this is an invokedynamic or a method-handle call that had never "
     "run. JDK 8 and 11 also need the class or interface to be initialised, which most interfaces never are. With "
     "-XX:-Inline, C1 says this of every call."},
    {"inlining prohibited by policy", "the callee already has C2 code for a loop",
     "C2 has compiled one of the callee's loops (OSR). At tiers 2 and 3, C1 then calls the callee, since an inlined "
     "copy would run that loop in slower code."},
    {"don't inline Throwable constructors", "it constructs an exception",
     "C1 inlines an exception's constructor only when it compiles a method of an exception class."},
    {"callee's klass not linked yet", "its class is not linked yet", ClassNotReady},
    {"callee's klass not initialized yet", "its class is not initialised yet", ClassNotReady},
    {"callee's monitors do not match", "its locks do not pair up", UnpairedLocks},
    {"callee is synchronized", "it is synchronized",
     "With -XX:-InlineSynchronizedMethods, C1 inlines no synchronized method."},
    {"intrinsic method inlining disabled", "its intrinsic is off",
     "The callee has an intrinsic that C1 cannot use, and -XX:-InlineNatives is set."},
    {"jsrs not handled properly by inliner yet", "it uses jsr",
     "C1 inlines no method with a jsr instruction, which old compilers wrote for finally blocks."},
    {"mdo allocation failed", "there is no memory for its profile",
     "The JVM could not allocate the callee's profile, which lives in Metaspace."},
    {"caller and callee have different strict fp requirements", "only one of the two methods is strictfp",
     "On the x87 floating-point unit, C1 cannot mix strictfp code with other code. From JDK 17 on, all code is "
     "strict."},
    {"MemberName not constant", "the method handle is not constant", HandleNotConstant},
    {"not static or statically bindable", "the method handle's target is virtual",
     "Through a method handle, C1 inlines only a method that cannot be overridden."},
};

constexpr Reason C2InlineReasons[]{
    {"inline (hot)", "", "The call passed all of C2's checks. The JVM says \"hot\" whether or not it is."},
    {"accessor", "",
     "The callee only gets or sets a field of its object, so the limits on depth do not apply. JDK 8 counts only "
     "getters."},
    {"many throws", "",
     "Exceptions have left the callee more than 50 times, and it has under 200 bytes. C2 then inlines it whether or "
     "not the call is hot, since that can turn a throw into a jump."},

    {"too big", "{size}, and {flag}{notHot}",
     "At a call that is not hot, C2 inlines only small methods; a hot call has FreqInlineSize as its limit. Up to JDK "
     "17, a call is hot once it has run 100 times (InlineFrequencyCount). From JDK 21 on, it must run 0.25 times for "
     "each call of its caller (InlineFrequencyRatio). While escape analysis is on, a call of a constructor always "
     "counts as hot.",
     "MaxInlineSize"},
    {"hot method too big", "{size}, and {flag}",
     "The callee has more bytecode than C2 inlines even at a hot call. A constructor's call counts as hot, however "
     "seldom it runs. Move the callee's rare paths into methods of their own, or raise FreqInlineSize.",
     "FreqInlineSize"},
    {"already compiled into a big method", "{native}, and {flag}",
     "C2 compiled the callee first, and its machine code is large, so C2 calls that code. What was inlined into the "
     "callee counts towards the size.",
     "InlineSmallCode"},
    {"already compiled into a medium method", "{native}, and {quarter}{notHot}",
     "C2 compiled the callee first. At a call that is not hot, its machine code may be only a quarter of the flag's "
     "value. Up to JDK 17, a call is hot once it has run 100 times (InlineFrequencyCount). From JDK 21 on, it must run "
     "0.25 times for each call of its caller (InlineFrequencyRatio).",
     "InlineSmallCode"},
    {"inlining too deep", "{depth}, and {flag}",
     "The chain of inlined calls is as long as C2 allows. The frames of a method handle's adapters do not count. The "
     "default is 9 on JDK 8 and early updates of 11, and 15 since.",
     "MaxInlineLevel"},
    {"recursive inlining is too deep", "recursive, and {flag}",
     "The callee is already on this inline path, more often than the flag allows.", "MaxRecursiveInlineLevel"},
    {"size > DesiredMethodLimit", "the inlining budget is spent, and {flag}",
     "With this callee, the caller and all that is inlined into it would reach the limit of bytecode, so the calls "
     "that C2 meets last lose. A release build cannot change the number, but -XX:-ClipInlining lifts the limit for "
     "every method.",
     "DesiredMethodLimit"},
    {"NodeCountInliningCutoff", "the compilation is too large",
     "C2's graph has passed 18,000 nodes, a number that a release build cannot change. From then on C2 inlines only "
     "accessors and trivial methods. For the calls that it puts off and inlines late, LiveNodeCountInliningCutoff is "
     "the limit."},
    {"live nodes > LiveNodeCountInliningCutoff", "the compilation is too large, and {flag}",
     "C2 had put this inline off, and its graph had too many nodes when it came back.", "LiveNodeCountInliningCutoff"},
    {"never executed", "the callee had never run",
     "The JVM had counted no call of the callee, from anywhere. C2 inlines such a method only if it is trivial "
     "(MaxTrivialSize)."},
    {"call site not reached", "this call had never run",
     "The caller's profile shows no execution of this call. It may have run before profiling began."},
    {"executed < MinInliningThreshold times", "the callee had run too seldom, and {flag}",
     "Up to JDK 17, C2 does not inline a method that has had so few calls, from all its callers together. Constructors "
     "and trivial methods are exempt.",
     "MinInliningThreshold"},
    {"low call site frequency", "the call counts as rare: {frequency}",
     "The call runs less often, for each call of its caller, than the flag asks. Constructors and trivial methods are "
     "exempt. JDK 17 and earlier count the callee's calls instead.",
     "MinInlineFrequencyRatio"},
    {"virtual call", "{receivers}",
     "C2 inlines a virtual call that has met only one or two receiver classes, or where one recorded class has most of "
     "the calls (TypeProfileMajorReceiverPercent, 90% by default). The JVM records the first classes that it meets, "
     "not the commonest: two, unless "
     "TypeProfileWidth is set. All callers of this method share one profile.",
     "TypeProfileMajorReceiverPercent"},
    {"exception method", "it belongs to an exception",
     "Inside inlined code, C2 inlines no method of an exception class, unless it is compiling such a class's method."},
    {"unloaded signature classes", "{unloaded}",
     "The class of a parameter or of the result had not been loaded through the callee's class loader. If only null is "
     "ever passed, that can last for the whole run."},
    {"failed initial checks", "its class is not ready, or it is excluded",
     "The callee's class was not loaded or not initialised, or under -Xcomp the call was not resolved yet. JDK 8 also "
     "says this of a method that a CompileCommand excludes."},
    {"method holder not initialized", "its class is not initialised yet", ClassNotReady},
    {"not compilable (unbalanced monitors)", "its locks do not pair up", UnpairedLocks},
    {"not compilable (flow analysis failed)", "C2 cannot analyse its control flow",
     "C2's first pass over the callee's bytecode failed, so C2 can neither inline nor compile it."},
    {"not compilable (disabled)", "C2 has given up on it",
     "JDK 8 does not inline a method that the JVM has marked as not compilable."},
    {"cannot be parsed", "it was redefined, or has a breakpoint",
     "An agent or a debugger has replaced the callee or set a breakpoint in it."},
    {"method changes current thread", "it changes the current thread",
     "The callee switches between a virtual thread and its carrier. C2 inlines it only into methods that the JDK marks "
     "as doing the same."},
    {"not an accessor", "inlining is off", "With -XX:-Inline, C2 inlines only accessors."},
    {"too cold to inline", "C2 gives no reason", "The JVM writes these words when a refusal has no reason of its own."},
    {"member_name not constant", "the method handle is not constant", HandleNotConstant},
    {"argument types mismatch", "the method handle's types do not fit", HandleTypesDiffer},
    {"NativeEntryPoint not constant", "the native method handle is not constant", HandleNotConstant},
};

constexpr Reason SharedInlineReasons[]{
    {"force inline by annotation", "", "The JDK marks this method @ForceInline, so the limits on size do not apply."},
    {"force inline by CompileCommand", "", OrderedInline},
    {"force inline by CompilerOracle", "", OrderedInline},
    {"force inline by CompileOracle", "", OrderedInline},
    {"* by ciReplay", "", Replayed},

    {"native method", "it is native", "A native method has no bytecode to inline."},
    {"native call", "it calls a native function", NativeHandle},
    {"abstract method", "it is abstract", "An abstract method has no bytecode to inline."},
    {"don't inline by annotation", "marked @DontInline", "The JDK marks this method so that it stays a call."},
    {"disallowed by CompileCommand", "", OrderedCall},
    {"disallowed by CompilerOracle", "", OrderedCall},
    {"excluded by CompileCommand", "", OrderedCall},
    {"excluded by CompilerOracle", "", OrderedCall},
    {"MaxForceInlineLevel", "the caller is inlined over 100 levels deep",
     "Even forced inlining stops at this depth, which a release build cannot change."},
    {"receiver not constant", "the method handle is not constant", HandleNotConstant},
    {"receiver is always null", "the receiver is always null",
     "The compiler can see that this call would throw a NullPointerException, so there is nothing to inline."},
    {"signatures mismatch", "the method handle's types do not fit", HandleTypesDiffer},
};

} // namespace

const Reason* inlineReason(std::string_view jvmWords, Compiler compiler)
{
    if (traitsOf(compiler).isExternal)
        return externalInlineReason(jvmWords);
    const Reason* own =
        compiler == Compiler::C1 ? findReason(C1InlineReasons, jvmWords) : findReason(C2InlineReasons, jvmWords);
    return own ? own : findReason(SharedInlineReasons, jvmWords);
}

} // namespace jitlens
