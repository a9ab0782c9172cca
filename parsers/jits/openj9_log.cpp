#include "parsers/jits/openj9_log.h"

#include "model/base/npos.h"
#include "model/text/wording.h"
#include "parsers/jits/openj9_inlining.h"
#include "parsers/log/line_reader.h"
#include "parsers/log/record_cutter.h"

#include <QRegularExpression>

#include <charconv>

namespace jitlens {
namespace {

// Of a field such as " bcsz=127".
std::optional<std::int64_t> numberAfter(std::string_view line, std::string_view label, int base = 10)
{
    const auto at = line.find(label);
    const auto text = at == npos ? "" : trimmed(line.substr(at + label.size()));
    std::int64_t number = 0;
    const bool isRead = std::from_chars(text.data(), text.data() + text.size(), number, base).ec == std::errc();
    return isRead && number >= 0 ? std::optional(number) : std::nullopt;
}

Level openJ9Level(std::string_view words)
{
    const auto last = words.substr(words.rfind(' ') + 1);
    const auto* level = std::ranges::find(LevelNames, words == "AOT load" ? words : last);
    return level == LevelNames.end() || toId<Level>(level - LevelNames.begin()) < Level::NoOpt
               ? Level::None
               : toId<Level>(level - LevelNames.begin());
}

// OpenJ9 tries again by itself after these.
bool isTemporaryOpenJ9Failure(std::string_view failure)
{
    return std::ranges::any_of(std::initializer_list<std::string_view>{"Aot", "AOT", "Relo", "Interrupted",
                                                                       "EnforceProfiling", "NotNeeded", "CHTableCommit",
                                                                       "Stream", "Recoverable", "LowPhysicalMemory"},
                               [&](std::string_view part) { return failure.find(part) != npos; });
}

class OpenJ9Reader
{
public:
    OpenJ9Reader(const JitLog& empty, ClassSource& classes)
        : m_editor(empty)
        , m_bodies(classes)
    {
        m_editor.contents().vm.name = "OpenJ9";
    }

    void read(std::string_view line)
    {
        static const QRegularExpression compilation(QStringLiteral(
            R"(^(?:(?<mark>[+!]) (?:\((?<level>[\w -]{1,30})\) )?|\((?<starting>[\w -]{1,30})\) Compiling )(?<signature>[^\s(]+\.[^\s(]+\(\S*))"));
        constexpr std::string_view inlining = "#INL:";
        line = trimmed(line.substr(0, LongestLine));
        if (line.starts_with(inlining))
            return readInlining(trimmed(line.substr(inlining.size())));
        // The header, the JIT's state and other options' lines tell nothing of one compilation.
        const auto text = QString::fromUtf8(QByteArrayView(line));
        const auto match = compilation.match(text);
        if (!match.hasMatch())
            return;
        const auto signature = match.captured("signature").toStdString();
        const auto mark = match.captured("mark");
        const auto rest = text.mid(match.capturedEnd()).toStdString();
        const CompilationId id = compilationFor(signature, rest, mark.isEmpty());
        Compilation& code = m_editor.compilation(id);
        if (const auto level = (match.captured("level") + match.captured("starting")).toStdString(); !level.empty()) {
            code.level = openJ9Level(level);
            code.isProfiling = level.starts_with("profiled");
        }
        if (mark.isEmpty())
            code.started = numberAfter(rest, " t=").value_or(NoTime);
        else
            end(id, signature, rest, mark == u"+");
    }

    std::shared_ptr<const JitLog> finish(bool isCutOff) &&
    {
        // The log ends before these did, or an excerpt lacks their last lines.
        for (const auto& [hash, tree] : m_trees)
            tree.lines.writeTo(m_editor, compilationFor(tree.signature, {}, false), m_bodies);
        LogContents& contents = m_editor.contents();
        contents.warnings.push_back(limitsOfText(contents.format));
        if (isCutOff)
            contents.warnings.emplace_back(
                "The log's last line is cut off, and is left out. Copy the whole file again.");
        return std::move(m_editor).finish();
    }

private:
    struct WaitingTree
    {
        std::string signature;
        std::uint64_t address = 0;
        OpenJ9Inlining lines;
    };

    // A start and its end have the same method and thread, but a failure's line can lack the thread.
    CompilationId compilationFor(const std::string& signature, std::string_view fields, bool isStart)
    {
        const auto thread =
            numberAfter(fields, fields.find(" compThreadID=") != npos ? " compThreadID=" : " compThread=");
        auto& started = m_started[signature];
        const auto own = thread ? started.find(*thread) : started.begin();
        if (!isStart && own != started.end())
            return started.extract(own).mapped();
        const CompilationId id =
            m_editor.add({.compileId = static_cast<int>(m_editor.contents().compilations.size()) + 1,
                          .method = m_editor.intern(openJ9MethodName(signature), 0),
                          .compiler = Compiler::OpenJ9,
                          .outcome = Outcome::Unfinished});
        if (isStart)
            started[thread.value_or(0)] = id;
        return id;
    }

    void end(CompilationId id, const std::string& signature, std::string_view fields, bool hasSucceeded)
    {
        static const QRegularExpression failure(QStringLiteral(R"(\bcompilation[A-Z]\w+|cannot be translated)"));
        constexpr int microsInMilli = 1000;
        Compilation& code = m_editor.compilation(id);
        code.outcome = hasSucceeded ? Outcome::Succeeded : Outcome::Failed;
        if (const auto micros = numberAfter(fields, " time=");
            micros && code.started != NoTime && code.started < INT64_MAX / 2)
            code.finished = code.started + *micros / microsInMilli;
        if (const auto bci = numberAfter(fields, " DLT@"); bci && *bci <= UINT16_MAX) {
            code.kind = CompileKind::Osr;
            code.osrBci = static_cast<int>(*bci);
        }
        if (!hasSucceeded) {
            const auto words = failure.match(QString::fromUtf8(QByteArrayView(fields))).captured().toStdString();
            code.failure = m_editor.intern(words);
            code.failureCause = isTemporaryOpenJ9Failure(words) ? FailureCause::Temporary : FailureCause::Other;
            return;
        }
        code.hasNmethod = true;
        code.installed = code.finished;
        if (fields.find(" JNI") != npos)
            code.kind = CompileKind::NativeWrapper;
        else
            code.bytes = static_cast<std::uint16_t>(
                std::min<std::int64_t>(numberAfter(fields, " bcsz=").value_or(0), UINT16_MAX));
        m_editor.intern(openJ9MethodName(signature), code.bytes);
        const auto start = numberAfter(fields, "@", 16);
        if (const auto stop = numberAfter(fields, "-", 16);
            start && stop && *stop > *start && *stop - *start < INT32_MAX)
            code.nativeBytes = static_cast<int>(*stop - *start);
        takeTree(id, signature, start.value_or(0));
    }

    void takeTree(CompilationId id, const std::string& signature, std::uint64_t address)
    {
        const auto tree = m_trees.find(m_hashes[signature]);
        if (tree == m_trees.end() || (tree->second.address != address && tree->second.address != 0))
            return;
        tree->second.lines.writeTo(m_editor, id, m_bodies);
        m_trees.erase(tree);
    }

    void readInlining(std::string_view line)
    {
        static const QRegularExpression head(
            QStringLiteral(R"(^(\d{1,9}) methods inlined into (\w+) (\S+) @ (?:0x)?(\w+))"));
        m_editor.contents().format.textHasInlining = true;
        if (const auto match = head.match(QString::fromUtf8(QByteArrayView(line))); match.hasMatch()) {
            const auto hash = match.captured(2).toStdString();
            const auto signature = match.captured(3).toStdString();
            WaitingTree tree{signature, match.captured(4).toULongLong(nullptr, 16), {hash, match.captured(1).toInt()}};
            if (m_trees.contains(hash) && m_started[signature].size() > 1)
                tree.lines.markAsMixed();
            m_hashes[signature] = hash;
            m_trees.insert_or_assign(hash, std::move(tree));
            return;
        }
        // Each line has its root's hash, so those of several threads can be sorted out.
        const auto fromHash = line.starts_with('#') ? line.substr(line.find(' ') + 1) : line;
        if (const auto tree = m_trees.find(std::string(fromHash.substr(0, fromHash.find(' ')))); tree != m_trees.end())
            tree->second.lines.add(line);
    }

    LogEditor m_editor;
    MethodBodies m_bodies;
    std::map<std::string, std::map<std::int64_t, CompilationId>> m_started; // by signature, then by thread
    std::map<std::string, WaitingTree> m_trees;                             // by the root's hash
    std::map<std::string, std::string> m_hashes;                            // by signature
};

} // namespace

std::shared_ptr<const JitLog> readOpenJ9Log(const JitLog& empty, const LogInput& input, ClassSource& classes,
                                            const ReadOptions& options)
{
    OpenJ9Reader reader(empty, classes);
    LineReader lines(input, progressOfPass(options, 1, input.file->size()));
    bool isCutOff = false;
    while (const auto line = lines.next()) {
        // OpenJ9 ends a line only when it starts the next, so a last line with no end can be whole.
        isCutOff = lines.isCutOff() && line->starts_with("+ ") && line->find(" bcsz=") != npos
                   && line->find(" compThread") == npos;
        if (!isCutOff)
            reader.read(*line);
    }
    return std::move(reader).finish(isCutOff);
}

} // namespace jitlens
