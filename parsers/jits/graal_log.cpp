#include "parsers/jits/graal_log.h"

#include "model/base/input_error.h"
#include "model/text/wording.h"
#include "parsers/jits/graal_tree.h"
#include "parsers/log/line_reader.h"

#include <fmt/format.h>

#include <QDir>

namespace jitlens {
namespace {

constexpr std::string_view GraalRecordStart = R"({"methodName")";

[[noreturn]] void refuseOptimizationLog(const std::string& name, std::string_view /*head*/)
{
    throw InputError(
        fmt::format("{} is not Graal's optimization log. Give the folder that a JVM fills when run with {}.", name,
                    OptimizationLogFlags));
}

// A compiler thread that had no work leaves an empty file.
bool startsOptimizationLog(std::string_view head)
{
    head.remove_prefix(head.starts_with(ByteOrderMark) ? ByteOrderMark.size() : 0);
    return head.starts_with(GraalRecordStart) || GraalRecordStart.starts_with(head);
}

class OptimizationLogReader
{
public:
    OptimizationLogReader(const JitLog& log, ClassSource& classes)
        : m_editor(log)
        , m_bodies(classes)
        , m_names(m_editor, m_bodies)
    {
        for (const Compilation& each : log.compilations()) {
            if (each.compiler == Compiler::Jvmci && each.guestName == StringId::Empty)
                m_compilations.emplace(std::to_string(each.compileId), log.idOf(each));
        }
    }

    void readFile(const QString& path, const ReadOptions& options)
    {
        const LogInput input = openOtherInput(path, options, {startsOptimizationLog, refuseOptimizationLog});
        warnings().insert(warnings().end(), input.warnings.begin(), input.warnings.end());
        LineReader lines(input, progressOfPass(options, 1, input.file->size()));
        while (const auto line = lines.next()) {
            if (!trimmed(*line).empty())
                readRecord(*line);
        }
    }

    std::shared_ptr<const JitLog> finish(const std::string& name) &&
    {
        std::int64_t repeated = 0;
        for (auto& [id, tree] : m_trees) {
            if (tree)
                std::move(*tree).finish();
            repeated += tree ? 0 : 1;
        }
        const auto leaveOut = [&](std::int64_t count, std::string_view why) {
            if (count > 0)
                warnings().push_back(fmt::format("Left out: {} in {}, {}", counted(count, "compilation"), name, why));
        };
        leaveOut(m_damaged,
                 "whose lines are cut off or damaged. Let the JVM exit normally, and copy the folder again.");
        leaveOut(repeated, "which two JVMs have both written. Give each JVM an empty folder of its own.");
        // Graal logs a compilation before it is installed, so an exiting JVM leaves a few of these.
        constexpr std::int64_t fewForeign = 8;
        if (m_foreign > fewForeign || m_trees.empty())
            leaveOut(m_foreign, "which the log lacks. They are of another run or another JVM.");
        if (m_trees.empty() && m_foreign + m_damaged == 0)
            warnings().push_back(
                fmt::format("{} holds none of Graal's decisions. Run with {}.", name, OptimizationLogFlags));
        if (m_lacksPositions.value_or(false)) {
            warnings().emplace_back("Graal's removed allocations and loop transformations are left out, since its log "
                                    "does not say where they are. Run with -Djdk.graal.TrackNodeSourcePosition=true.");
        }
        return std::move(m_editor).finish();
    }

private:
    std::vector<std::string>& warnings() { return m_editor.contents().warnings; }

    void readRecord(std::string_view line)
    try {
        const GraalJson record = parseGraalRecord(line);
        const auto method = record.at("methodName").get<std::string>();
        const auto [first, end] = m_compilations.equal_range(record.at("compilationId").get<std::string>());
        const auto own = std::find_if(first, end, [&](const auto& each) {
            return m_names.spells(method, m_editor.compilation(each.second).method);
        });
        if (own == end) {
            // The JVM's stubs have no compilation in its log.
            m_foreign +=
                method.starts_with("org.graalvm.compiler.") || method.starts_with("jdk.graal.compiler.") ? 0 : 1;
            return;
        }
        GraalTree tree(own->second, m_editor, m_bodies, m_names);
        tree.read(record);
        if (const auto lacks = tree.lacksPositions())
            m_lacksPositions = m_lacksPositions.value_or(true) && *lacks;
        if (const auto [entry, isNew] = m_trees.try_emplace(own->second, std::move(tree)); !isNew)
            entry->second.reset();
    } catch (const GraalJson::exception&) {
        ++m_damaged;
    }

    LogEditor m_editor;
    MethodBodies m_bodies;
    GraalNames m_names;
    std::multimap<std::string, CompilationId> m_compilations; // by compile id
    // Nothing for a compilation that has two records.
    std::map<CompilationId, std::optional<GraalTree>> m_trees;
    std::optional<bool> m_lacksPositions;
    std::int64_t m_foreign = 0;
    std::int64_t m_damaged = 0;
};

} // namespace

std::shared_ptr<const JitLog> withOptimizationLog(const JitLog& log, const QString& path, ClassSource& classes,
                                                  const ReadOptions& options)
{
    const QFileInfo given(path);
    if (!given.exists())
        throw InputError(path.toStdString() + " does not exist. Give the folder of Graal's optimization log.");
    OptimizationLogReader reader(log, classes);
    for (const QFileInfo& file :
         given.isDir() ? QDir(path).entryInfoList(QDir::Files, QDir::Name) : QFileInfoList{given}) {
        if (!file.isFile() || file.size() > 0)
            reader.readFile(file.filePath(), options);
    }
    return std::move(reader).finish(path.toStdString());
}

} // namespace jitlens
