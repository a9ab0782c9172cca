#pragma once

#include "model/bytecode/class_file.h"
#include "model/counts/executions.h"
#include "model/log/jit_log.h"
#include "model/log/method_pattern.h"

#include <mutex>

namespace jitlens {

struct RunCounters
{
    std::vector<MethodCounters> methods;
    // Absent unless the agent watched exceptions to the end.
    std::optional<std::map<MethodName, ExitsByBci>> exits;
};

// Where some of a call's executions went.
struct CountedCallee
{
    MethodName method;
    Count count;
};

// The counts of one counted run, for all its methods, compiled or not. Any thread can read it.
class RunCounts : public CountSource
{
public:
    // The log and the classes are the counted run's own.
    RunCounts(RunCounters counters, std::shared_ptr<const JitLog> log, std::shared_ptr<ClassSource> classes);

    std::shared_ptr<const MethodCounts> countsOf(const MethodName& method) const override;
    bool ranOtherCode(const Listing& listing) const override;
    // None for an invokedynamic, and for calls whose receivers the JVM did not name.
    std::vector<CountedCallee> calleesAt(const MethodName& caller, const InstructionCounts& call) const;
    // Those with counters, which all ran. Sorted.
    std::vector<MethodName> methodsThatRan() const;
    // Of a class that ran: those, and the others with bytecode if there is a class file.
    std::vector<MethodName> methodsOf(const std::string& className) const;
    // Those that ran, and the others of a class that the pattern names.
    std::vector<MethodName> methodsMatching(const MethodPattern& pattern) const;
    std::vector<std::string> classesThatRan() const;
    // Of the matching classes, the one with the most calls and loop iterations.
    std::optional<MethodName> busiestMethod(const std::function<bool(const std::string&)>& isWantedClass) const;
    bool watchedExceptions() const { return m_exits.has_value(); }

private:
    // A method's name and descriptor.
    using Member = std::pair<std::string, std::string>;

    void markCodeWithoutCounters();
    void markCalleesThatOverflowed();
    const ExitsByBci* exitsOf(const MethodName& method) const;
    std::optional<MethodName> targetOf(const MethodName& named, const std::string& receiver) const;
    std::int64_t callsTo(const MethodName& method) const;
    bool hasLostCounts() const;
    Executions checkedExecutionsOf(const MethodCounters& counters) const;
    std::shared_ptr<const MethodCounts> countsWithoutCounters(const MethodName& method) const;
    void addReceivers(const CallCounter& call, InstructionCounts& counts) const;

    // One without instructions stands for namesakes whose code differs, or for damaged text.
    std::map<MethodName, MethodCounters> m_methods;
    std::optional<std::map<MethodName, ExitsByBci>> m_exits;
    std::shared_ptr<const JitLog> m_log;
    std::shared_ptr<ClassSource> m_classes;
    int m_receiverRows = 0;

    mutable std::once_flag m_checking;
    mutable bool m_hasLostCounts = false;
    mutable std::mutex m_mutex;
    mutable std::map<Member, std::vector<const CallCounter*>> m_callsByMember;
    mutable std::map<Member, std::map<std::string, std::int64_t>> m_callsByHolder;
};

} // namespace jitlens
