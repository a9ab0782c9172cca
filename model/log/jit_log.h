#pragma once

#include "model/base/group_index.h"
#include "model/log/code_ranking.h"
#include "model/log/compilation.h"
#include "model/log/log_format.h"
#include "model/log/method_name.h"
#include "model/log/vm_events.h"
#include "model/log/vm_info.h"

#include <functional>
#include <memory>
#include <optional>
#include <unordered_map>
#include <unordered_set>

namespace jitlens {

struct Method
{
    StringId holder{};
    StringId name{};
    StringId descriptor{};
    std::uint16_t bytes = 0;
    std::uint16_t accessFlags = 0;
    // A task defined it. Otherwise only its name is known, and perhaps its size.
    bool isDefined = false;
    // Only a JFR file's log tells this: the method is in one of its stacks.
    bool wasSampled = false;
};

// A call that a sample shows to be inlined, in some compilation that it does not name.
struct SampledInlining
{
    Site call;
    MethodId callee{};

    auto operator<=>(const SampledInlining&) const = default;
};

// Where the JVM said it loaded a class from.
struct ClassOrigin
{
    StringId className{};
    StringId location{};
};

struct LogContents
{
    VmInfo vm;
    std::vector<std::string_view> strings;
    std::vector<Method> methods;
    std::vector<Compilation> compilations;
    std::vector<Deopt> deopts;
    std::vector<Deopt> forcedDeopts;
    std::vector<ClassOrigin> classOrigins;
    std::vector<SampledInlining> sampledInlining; // sorted
    VmEvents vmEvents;
    // The JVM has closed the log, so nothing more will come.
    bool isClosed = false;
    LogFormat format = HotSpotXml;
    std::vector<std::string> warnings;
    // What the string views and the compilations' spans point into. Later snapshots of a log share it.
    std::vector<std::shared_ptr<const void>> storage;
};

// All that one log tells, immutable. The window and the commands read the same snapshot.
class JitLog
{
public:
    explicit JitLog(LogContents contents);

    // It shares all with this one, but its names also speak as the source does. Null gives a log that knows no source.
    JitLog withSourceNames(std::shared_ptr<const SourceNames> names) const;
    // Gives a name from elsewhere, such as a profile, what name() gives its own.
    MethodName named(MethodName method) const;
    // For people: "Square", "lambda at Mod.java:20".
    std::string plainClassName(const std::string& className) const;
    std::string plainClassName(StringId className) const { return plainClassName(std::string(text(className))); }

    const LogContents& contents() const { return m_data->contents; }
    const VmInfo& vm() const { return m_data->contents.vm; }
    const std::vector<std::string>& warnings() const { return m_data->contents.warnings; }
    const std::vector<ClassOrigin>& classOrigins() const { return m_data->contents.classOrigins; }
    const VmEvents& vmEvents() const { return m_data->contents.vmEvents; }
    // The latest time that it tells of; 0 if it has none.
    Millis endTime() const { return m_data->endTime; }
    bool isClosed() const { return m_data->contents.isClosed; }
    const LogFormat& format() const { return m_data->contents.format; }
    std::span<const std::string_view> allTexts() const { return m_data->contents.strings; }
    std::string_view text(StringId id) const { return m_data->contents.strings[toIndex(id)]; }

    std::size_t methodCount() const { return m_data->contents.methods.size(); }
    const Method& method(MethodId id) const { return m_data->contents.methods[toIndex(id)]; }
    MethodName name(MethodId id) const;
    std::optional<MethodId> findMethod(const MethodName& name) const;
    std::span<const MethodId> methodsOfClass(StringId holder) const { return m_data->methodsByHolder[holder]; }

    const std::vector<Compilation>& compilations() const { return m_data->contents.compilations; }
    const Compilation& compilation(CompilationId id) const { return m_data->contents.compilations[toIndex(id)]; }
    CompilationId idOf(const Compilation& compilation) const;
    std::span<const CompilationId> compilationsOf(MethodId method) const
    {
        return m_data->compilationsByMethod[method];
    }
    // Every frame of the method, as a root or inlined, overruled ones included.
    std::span<const FrameRef> framesOf(MethodId method) const { return m_data->framesByMethod[method]; }
    bool holds(FrameRef ref) const;
    Frame frame(FrameRef ref) const { return compilation(ref.compilation).frame(ref.frame); }

    // Only of a JFR file that is opened alone.
    std::span<const SampledInlining* const> sampledInliningIn(MethodId caller) const
    {
        return m_data->sampledByCaller[caller];
    }
    std::span<const SampledInlining* const> sampledInliningOf(MethodId callee) const
    {
        return m_data->sampledByCallee[callee];
    }

    const CodeRanking& ranking() const { return *m_data->ranking; }
    std::span<const GivenUp* const> givenUpOn(MethodId method) const { return m_data->givenUpByMethod[method]; }
    // Several class loaders each defined a class of this name, and the JVM compiled more than one of them.
    bool hasNamesakes(StringId holder) const { return m_data->classesWithNamesakes.contains(holder); }
    // Null unless one retired the code.
    const BrokenDependency* dependencyThatRetired(const Compilation& code) const;

    // The traps that fired.
    const std::vector<Deopt>& deopts() const { return m_data->contents.deopts; }
    std::span<const Deopt* const> deoptsOf(CompilationId id) const { return m_data->deoptsByCompilation[id]; }
    const std::vector<Deopt>& forcedDeopts() const { return m_data->contents.forcedDeopts; }
    std::span<const Deopt* const> forcedDeoptsOf(CompilationId id) const { return m_data->forcedByCompilation[id]; }
    // It is top-tier code that was lost, and the log shows no frame that left it.
    bool wasLostWithNoFrame(CompilationId id) const;
    // Its loss counts once, with or without frames.
    int deoptimisationsOf(CompilationId id) const;
    // Its traps, then its forced deoptimisations.
    std::vector<const Deopt*> allDeoptsOf(CompilationId id) const;

    EventView view(const Deopt& deopt) const { return {&compilation(deopt.compilation), &deopt.event, &deopt}; }

    // A compilation's decisions in the log's order, overruled ones included, then its deoptimisations.
    void forEachEvent(CompilationId id, const std::function<void(const EventView&)>& visit) const;

private:
    struct Data
    {
        LogContents contents;
        Millis endTime = 0;
        GroupIndex<StringId, MethodId> methodsByHolder;
        std::unordered_map<std::string_view, StringId> holders;
        GroupIndex<MethodId, CompilationId> compilationsByMethod;
        GroupIndex<MethodId, FrameRef> framesByMethod;
        GroupIndex<CompilationId, const Deopt*> deoptsByCompilation;
        GroupIndex<CompilationId, const Deopt*> forcedByCompilation;
        GroupIndex<MethodId, const GivenUp*> givenUpByMethod;
        GroupIndex<MethodId, const SampledInlining*> sampledByCaller;
        GroupIndex<MethodId, const SampledInlining*> sampledByCallee;
        std::unordered_set<StringId> classesWithNamesakes;
        std::optional<CodeRanking> ranking;
    };

    std::shared_ptr<const Data> m_data;
    std::shared_ptr<const SourceNames> m_sourceNames;
};

} // namespace jitlens
