#pragma once

#include "model/log/compiler.h"
#include "model/log/event.h"

#include <algorithm>
#include <span>
#include <vector>

namespace jitlens {

// A method at one inline path. Copies that C2 makes by cloning a loop head share a frame.
struct Frame
{
    MethodId method{};
    FrameId parent = FrameId::None;
    std::int32_t callerBci = EntryBci;
    // The length of the code that the JVM ran; 0 if the log does not give it.
    std::uint16_t bytes = 0;
    // False if every verdict that inlined this frame was overruled.
    bool inlined = false;
    // C2 left it out when it counted the depth, as it does with the frames of method handles.
    bool isDiscounted = false;
};

// An instruction of one compilation, at one inline path.
struct InlinedSite
{
    FrameId frame = FrameId::None;
    int bci = EntryBci;

    auto operator<=>(const InlinedSite&) const = default;
};

// What the log itself says about an instruction. It names only those at which something was decided.
struct LoggedInstruction
{
    FrameId frame{};
    std::uint16_t bci = 0;
    std::uint8_t opcode = 0;
    MethodId callee = MethodId::None;
};

// A stage of a compilation that took time, or whose graph's size the log gives.
struct Phase
{
    StringId name{};
    std::int32_t milliseconds = 0;
    std::int32_t nodes = 0; // at its end
};

// What a compiler took as given about the classes that were loaded.
struct Assumption
{
    enum class Kind : std::uint8_t {
        Other,
        NoSubclass,
        OneImplementation, // of the method
        OneConcreteSubtype,
        NoFinalizer,
        CallSiteTarget,
        NotLoaded, // a class in the method's signature; nothing breaks when it is loaded
    };

    Kind kind{};
    StringId className{};
    MethodId method = MethodId::None;

    auto operator<=>(const Assumption&) const = default;
};

// The storage behind many compilations' spans.
struct DecisionChunk
{
    std::vector<Frame> frames;
    std::vector<Event> events;
    std::vector<LoggedInstruction> instructions;
    std::vector<ReceiverProfile> profiles;
    std::vector<Phase> phases;
    std::vector<Assumption> assumptions;
};

struct Decisions
{
    std::span<const Frame> frames; // a parent precedes its children
    std::span<const Event> events; // in the log's order
    std::span<const LoggedInstruction> instructions;
    std::span<const ReceiverProfile> profiles;
    std::span<const Phase> phases;
    std::span<const Assumption> assumptions;
};

struct ByteRange
{
    std::uint64_t offset = 0;
    std::uint32_t length = 0;
    std::uint32_t source = 0; // which of the files that were read
};

enum class CompileKind : std::uint8_t { Normal, Osr, NativeWrapper };

enum class Outcome : std::uint8_t { Queued, Unfinished, Succeeded, Failed };
constexpr std::array<std::string_view, 4> OutcomeNames{"queued", "unfinished", "succeeded", "failed"};

// How much of a compilation's <task> the log holds.
enum class TaskState : std::uint8_t { Absent, Partial, Whole };

struct Compilation
{
    std::int32_t compileId = 0;
    MethodId method{};
    std::int32_t osrBci = Unknown;
    std::uint16_t bytes = 0;
    CompileKind kind = CompileKind::Normal;
    Compiler compiler = Compiler::None;
    std::int8_t tier = Unknown;
    Outcome outcome = Outcome::Queued;
    TaskState taskState = TaskState::Absent;
    FailureCause failureCause = FailureCause::Other;
    bool hasNmethod = false;
    bool isRetired = false;
    RetireCause retireCause = RetireCause::Unknown;
    // The earlier code of this name was still in use, so this is of a namesake from another class loader.
    bool isOfAnotherClass = false;
    // Only a trap in the method tells of it, so it can be that of a caller which inlined the method.
    bool mayBeOfCaller = false;
    // A text has only its decisions, so its method and where it ends are inferred.
    bool isInferred = false;
    // Another record than a task gave all its inlining decisions.
    bool hasWholeTree = false;
    Level level = Level::None;
    // OpenJ9's code that gathers a profile for the next level.
    bool isProfiling = false;
    // 0, unless a second JVM wrote to the same file.
    std::uint8_t run = 0;

    Millis queued = NoTime;
    Millis started = NoTime;
    Millis finished = NoTime;
    Millis installed = NoTime;
    Millis retired = NoTime;
    // When the JVM freed the code's memory. From JDK 20 on it does not say.
    Millis reclaimed = NoTime;
    StringId failure{};
    StringId retireReason{};
    // What Truffle calls the code in HotSpot's log.
    StringId guestName{};
    // Which of the log's broken dependencies retired the code.
    std::int32_t brokenDependency = Unknown;
    CompilationId replacedBy = CompilationId::None;
    std::int32_t nativeBytes = Unknown;
    // The nmethod's room in the code cache: its code, stubs and tables.
    std::int32_t blobBytes = Unknown;
    std::int32_t inlinedBytes = 0;
    std::int32_t freeCodeCache = Unknown;
    // The method's calls and loop iterations until it was queued.
    std::int32_t invocations = 0;
    std::int32_t backedges = 0;
    // Decisions for which the log gives no site.
    std::uint32_t unplaced = 0;

    // The compiler thread, by the JVM's number; 0 if the log does not say.
    std::uint64_t thread = 0;

    // The nmethod's, in the JVM's memory; 0 if the log does not say.
    std::uint64_t address = 0;
    // From that address to its constants and to its instructions, which follow them; 0 if the log does not say.
    std::uint32_t constsOffset = 0;
    std::uint32_t instsOffset = 0;
    // Where in the log the JVM starts to print the nmethod; 0 if it does not.
    std::uint64_t printedAt = 0;

    // A range, not a DOM: most tasks are never opened, and logs can outgrow memory.
    ByteRange task;
    Decisions decisions;

    const CompilerTraits& compilerTraits() const { return traitsOf(compiler); }
    bool isTopTier() const { return tier == TopTier; }
    // Of a function in a Truffle language.
    bool isGuest() const { return level >= Level::Guest && level <= Level::GuestTier2; }
    // Truffle's own for a guest function, and otherwise the JVM's.
    int ownTier() const
    {
        if (!isGuest())
            return tier;
        return level == Level::Guest ? Unknown : level == Level::GuestTier1 ? 1 : 2;
    }
    // A call that has no verdict was not compiled as one.
    bool tellsAllInlining() const
    {
        return hasWholeTree || (taskState == TaskState::Whole && compilerTraits().logsInlining);
    }
    // When it ended, or else the latest that is known of it before that.
    Millis time() const { return installed != NoTime ? installed : std::max({finished, started, queued}); }
    // When it left the queue. A killed JVM's log can lack the task, but has the nmethod.
    Millis dequeued() const { return started != NoTime ? started : installed; }
    Millis duration() const { return started == NoTime || finished < started ? NoTime : finished - started; }
    Millis wait() const { return queued == NoTime || started < queued ? NoTime : started - queued; }
    bool isPrinted() const { return printedAt != 0; }
    // The root frame exists even where the log holds no task.
    Frame frame(FrameId id) const
    {
        return decisions.frames.empty() ? Frame{.method = method, .bytes = bytes} : decisions.frames[toIndex(id)];
    }
};

// A frame that left compiled code, by a trap or by force. It has its own frames, since the task may be missing or log
// none (Graal).
struct Deopt
{
    CompilationId compilation{};
    // Its code was lost already, and this is one more of the frames that were running it.
    bool followsLoss = false;
    // A forced one has no stamp, so this is the last one before it.
    Millis time = NoTime;
    Event event;
    std::vector<Frame> frames;

    bool isForced() const { return event.kind == EventKind::ForcedDeopt; }
    // Whether it adds to the number of deoptimisations.
    bool counts() const { return !followsLoss && event.cause != Cause::LoopUpgrade; }
};

struct FrameRef
{
    CompilationId compilation{};
    FrameId frame = FrameId::Root;

    bool operator==(const FrameRef&) const = default;
};

struct Site
{
    MethodId method{};
    int bci = EntryBci;

    auto operator<=>(const Site&) const = default;
};

// The call sites through which a frame was inlined, outermost first.
std::vector<Site> inlinePath(std::span<const Frame> frames, FrameId frame);

// 0 for the root.
int inlineDepth(std::span<const Frame> frames, FrameId frame);
// A fired trap's frame and bci in its compilation's inline tree. Where the tree lacks a frame, the call to that is as
// near as it gets.
std::pair<FrameId, int> placeInTree(const Compilation& compilation, const Deopt& deopt);

// An event with all that is needed to read it, whether a compiler decided it or a trap fired.
struct EventView
{
    const Compilation* compilation = nullptr;
    const Event* event = nullptr;
    const Deopt* deopt = nullptr;

    std::span<const Frame> frames() const { return deopt ? deopt->frames : compilation->decisions.frames; }
    Site site() const { return {frames()[toIndex(event->frame)].method, event->bci}; }
    int depth() const { return inlineDepth(frames(), event->frame); }
    std::vector<Site> path() const { return inlinePath(frames(), event->frame); }
    Millis time() const { return deopt ? deopt->time : compilation->time(); }
    const ReceiverProfile* profile() const;
};

} // namespace jitlens
