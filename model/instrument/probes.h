#pragma once

#include "model/bytecode/code_finder.h"
#include "model/bytecode/opcodes.h"
#include "model/instrument/probe_measurements.h"
#include "model/instrument/tags.h"
#include "model/log/source_names.h"

#include <set>
#include <unordered_map>

namespace jitlens {

// A method's verified bytecode.
struct MethodCode
{
    std::vector<Instruction> instructions;
    std::vector<ExceptionHandler> handlers;
    std::string sourceFile;
};

// A probe is one Site, however many compilations and inline paths copy it. This knows what stands at each, from the
// log where that tells, else from the class file. It caches, so one thread uses it at a time.
class Probes
{
public:
    Probes(std::shared_ptr<const JitLog> log, std::shared_ptr<ClassSource> classes);
    // With its samples and counts. The run has to outlive this.
    explicit Probes(const Run& run);

    const JitLog& log() const { return *m_log; }
    // A later snapshot of the same run.
    void follow(std::shared_ptr<const JitLog> log);
    void measure(const Run& run) { m_measurements.emplace(run); }
    // Null without a run.
    ProbeMeasurements* measurements() { return m_measurements ? &*m_measurements : nullptr; }

    int opcode(Site site);
    Tags tags(Site site);
    bool hasAnyTag(Site site, Tags wanted);
    SourcePlace source(Site site);
    // These four are for a method that the log does not name.
    int opcode(const MethodName& method, int bci);
    Tags tags(const MethodName& method, int bci);
    SourcePlace source(const MethodName& method, int bci);
    const MethodCode* code(const MethodName& method);
    // For a filter that no probe can pass, since the run lacks what it asks about.
    void warn(std::string warning) { m_filterWarnings.insert(std::move(warning)); }
    Owner ownerOf(const std::string& className) const { return m_classes->ownerOf(className); }
    // Null if no class file agrees with the log.
    const MethodCode* code(MethodId method);
    // The entry and each instruction; without a class file, those that the log names.
    std::vector<int> bcis(MethodId method);
    // With those, how many of the methods whose class files were needed have none.
    std::vector<std::string> warnings() const;

private:
    struct Logged
    {
        std::uint8_t opcode = 0; // nop is never logged
        bool hasEvent : 1 = false;
        bool isForward : 1 = false;
        bool isBackward : 1 = false;
    };

    const CodeFinder& finder();
    void readLog();
    std::span<const Logged> logged(MethodId method);
    Logged logged(Site site);
    const Instruction* instruction(Site site);
    bool jumpsBack(Site site);

    std::shared_ptr<const JitLog> m_log;

    std::shared_ptr<ClassSource> m_classes;
    std::optional<CodeFinder> m_finder;
    std::unordered_map<MethodId, std::optional<MethodCode>> m_code;
    std::map<MethodName, std::optional<MethodCode>> m_unloggedCode;
    std::set<MethodName> m_missing;
    std::set<std::string> m_filterWarnings;
    std::optional<ProbeMeasurements> m_measurements;
    // One entry for each byte of each method.
    std::vector<Logged> m_logged;
    std::vector<std::size_t> m_starts;
};

} // namespace jitlens
