// HotSpot's AsyncGetCallTrace gives up unless the top frame is a whole Java frame. Then we find it the caller's.

#include "app/agent/stack_walk.h"

#include "app/agent/libc.h"
#include "app/agent/vm_layout.h"

#include <algorithm>
#include <climits>

namespace jitlens::agent {
namespace {

using AgentFormat::StackSource;

// Of JavaThreadState.
constexpr int ThreadInVm = 6;
constexpr int ThreadInJava = 8;
// What AsyncGetCallTrace gives for a thread that is deoptimising.
constexpr int TicksDeopt = -9;

struct CallTrace
{
    JNIEnv* jni;
    jint depth; // negative if it failed
    CallFrame* frames;
};

void (*asyncGetCallTrace)(CallTrace*, jint, const void*) = nullptr;
// Under this key, the JVM keeps its own object for each of its threads.
pthread_key_t threadKey = 0;

class StackWalk
{
public:
    StackWalk(JNIEnv* jni, char* thread, const ucontext_t& context, JavaStack& stack)
        : m_jni(jni)
        , m_thread(thread)
        , m_context(context)
        , m_stack(stack)
    {
    }

    StackSource walk()
    {
        const StackSource source = findSource();
        return source == StackSource::Failed && m_isDeoptimising ? StackSource::Deoptimising : source;
    }

private:
    using Word = const void*;

    StackSource findSource()
    {
        if (anchor(vmLayout.anchorSp))
            return fromAnchor();
        if (threadState() != ThreadInJava)
            return StackSource::NoJavaFrames;
        if (isInCallStub())
            return StackSource::Failed;
        if (trace(m_context))
            return StackSource::Walked;
        if (fromCaller())
            return StackSource::FromCaller;
        return pastPushedWord() ? StackSource::Walked : StackSource::Failed;
    }

    int threadState() const { return fieldAt<int>(m_thread, vmLayout.threadState); }

    bool trace(const ucontext_t& context)
    {
        CallTrace trace{m_jni, 0, m_stack.frames};
        asyncGetCallTrace(&trace, MostFrames, &context);
        m_stack.depth = std::max(trace.depth, 0);
        m_isDeoptimising = trace.depth == TicksDeopt;
        return trace.depth > 0;
    }

    // The stub that enters Java code passes for a whole frame while it builds one, and walking that can crash.
    bool isInCallStub() const
    {
        constexpr int reach = 512;
        const auto* pc = static_cast<const char*>(programCounterOf(m_context));
        return vmLayout.callStubReturn && pc > vmLayout.callStubReturn - reach
               && pc < vmLayout.callStubReturn + reach / 2 && blobAt(pc) == blobAt(vmLayout.callStubReturn);
    }

    // The last Java frame, which a thread notes when it calls into the JVM or native code.
    Word volatile& anchor(int field) const
    {
        return *reinterpret_cast<Word volatile*>(m_thread + vmLayout.threadAnchor + field);
    }

#ifdef __x86_64__
    bool isOnStack(const Word* slot) const
    {
        return reinterpret_cast<std::uintptr_t>(slot) % sizeof(Word) == 0 && slot >= registerAt(REG_RSP)
               && slot < fieldAt<const Word*>(m_thread, vmLayout.threadStackBase) - 2;
    }

    const Word* registerAt(int index) const { return fieldAt<const Word*>(&m_context.uc_mcontext.gregs[index], 0); }

    int frameWordsAt(const void* pc) const
    {
        const char* blob = blobAt(pc);
        return blob && vmLayout.blobFrameWords >= 0 ? fieldAt<int>(blob, vmLayout.blobFrameWords) : 0;
    }

    StackSource fromAnchor()
    {
        const Word notedPc = anchor(vmLayout.anchorPc);
        if (notedPc && trace(m_context))
            return StackSource::Walked;
        // Other threads read the anchor of a thread that is blocked or in native code, and only of those.
        const auto* sp = static_cast<const Word*>(anchor(vmLayout.anchorSp));
        if ((notedPc && threadState() != ThreadInVm) || !isOnStack(sp - 1))
            return StackSource::Failed;
        // The JVM fills the pc in the same way, when it needs it.
        const Word pc = notedPc ? notedPc : sp[-1];
        const Word fp = anchor(vmLayout.anchorFp);
        if (!blobAt(pc))
            return StackSource::Failed;
        anchor(vmLayout.anchorPc) = pc;
        StackSource source = !notedPc && trace(m_context) ? StackSource::Walked : StackSource::Failed;
        // Most runtime stubs never count as whole frames.
        const Word* callerSp = sp + frameWordsAt(pc);
        if (source == StackSource::Failed && callerSp > sp && isOnStack(callerSp) && blobAt(callerSp[-1])) {
            setAnchor(callerSp, callerSp[-1], callerSp[-2]);
            source = trace(m_context) ? StackSource::FromCaller : StackSource::Failed;
        }
        setAnchor(sp, notedPc, fp);
        return source;
    }

    void setAnchor(const Word* sp, Word pc, Word fp) const
    {
        anchor(vmLayout.anchorSp) = static_cast<Word>(sp);
        anchor(vmLayout.anchorPc) = pc;
        anchor(vmLayout.anchorFp) = fp;
    }

    bool traceFromReturn(const Word* returnSlot, Word fp)
    {
        if (!isOnStack(returnSlot) || !blobAt(*returnSlot))
            return false;
        ucontext_t caller{};
        // In compiled code, the JVM would take a return address for the instruction after the call.
        const int intoCall = frameWordsAt(*returnSlot) > 0 ? 1 : 0;
        caller.uc_mcontext.gregs[REG_RIP] = reinterpret_cast<greg_t>(*returnSlot) - intoCall;
        caller.uc_mcontext.gregs[REG_RSP] = reinterpret_cast<greg_t>(returnSlot + 1);
        caller.uc_mcontext.gregs[REG_RBP] = reinterpret_cast<greg_t>(fp);
        return trace(caller);
    }

    bool fromCaller()
    {
        const Word* sp = registerAt(REG_RSP);
        const Word* fp = registerAt(REG_RBP);
        // Before the frame is built or after it is gone; with only rbp pushed; with its room made.
        if (traceFromReturn(sp, static_cast<Word>(fp)) || (isOnStack(sp) && traceFromReturn(sp + 1, sp[0])))
            return true;
        if (const int words = frameWordsAt(programCounterOf(m_context)); words > 2)
            return isOnStack(sp + words) && traceFromReturn(sp + words - 1, sp[words - 2]);
        // Stubs and the JVM's own functions chain their frames.
        constexpr int mostNativeFrames = 16;
        for (int i = 0; i < mostNativeFrames && isOnStack(fp); ++i, fp = static_cast<const Word*>(fp[0])) {
            if (blobAt(fp[1]))
                return traceFromReturn(fp + 1, fp[0]);
        }
        return false;
    }

    // Some intrinsics, such as that of String.compareTo, keep a word below their method's frame.
    bool pastPushedWord()
    {
        const Word* sp = registerAt(REG_RSP) + 1;
        const int words = frameWordsAt(programCounterOf(m_context));
        if (words < 2 || !isOnStack(sp + words) || !blobAt(sp[words - 1]))
            return false;
        ucontext_t popped = m_context;
        popped.uc_mcontext.gregs[REG_RSP] = reinterpret_cast<greg_t>(sp);
        return trace(popped);
    }
#else
    StackSource fromAnchor() { return trace(m_context) ? StackSource::Walked : StackSource::Failed; }
    static bool fromCaller() { return false; }
    static bool pastPushedWord() { return false; }
#endif

    JNIEnv* m_jni;
    char* m_thread;
    const ucontext_t& m_context;
    JavaStack& m_stack;
    bool m_isDeoptimising = false;
};

bool findThreadKey(JNIEnv* jni)
{
    jthread thread = nullptr;
    if (jvm.jvmti->GetCurrentThread(&thread) != JVMTI_ERROR_NONE || !thread)
        return false;
    jfieldID field = jni->GetFieldID(jni->GetObjectClass(thread), "eetop", "J");
    if (!field) {
        jni->ExceptionClear();
        return false;
    }
    const auto own = static_cast<std::uintptr_t>(jni->GetLongField(thread, field));
    constexpr pthread_key_t keysToTry = 128; // all that musl has
    for (threadKey = 0; threadKey < keysToTry; ++threadKey) {
        if (own != 0 && reinterpret_cast<std::uintptr_t>(pthread_getspecific(threadKey)) == own)
            return true;
    }
    return false;
}

} // namespace

bool prepareStackWalks(JNIEnv* jni)
{
    const VmLayout& layout = vmLayout;
    const bool isLayoutKnown = std::min({layout.threadState, layout.threadStackBase, layout.threadAnchor,
                                         layout.anchorSp, layout.anchorPc, layout.anchorFp})
                               >= 0;
    if (isLayoutKnown && findThreadKey(jni))
        asyncGetCallTrace = reinterpret_cast<decltype(asyncGetCallTrace)>(jvm.symbol("AsyncGetCallTrace"));
    return asyncGetCallTrace != nullptr;
}

void walkStack(const ucontext_t& context, JavaStack& stack)
{
    stack.depth = 0;
    stack.source = asyncGetCallTrace ? StackSource::NoJavaThread : StackSource::Failed;
    // On a thread that it does not know, the JVM's own look-up could allocate memory, and so deadlock.
    auto* thread = asyncGetCallTrace ? static_cast<char*>(pthread_getspecific(threadKey)) : nullptr;
    if (JNIEnv* jni = thread ? jvm.jni() : nullptr)
        stack.source = StackWalk(jni, thread, context, stack).walk();
}

const void* programCounterOf(const ucontext_t& context)
{
#ifdef __x86_64__
    return fieldAt<const void*>(&context.uc_mcontext.gregs[REG_RIP], 0);
#else
    return fieldAt<const void*>(&context.uc_mcontext.pc, 0);
#endif
}

} // namespace jitlens::agent
