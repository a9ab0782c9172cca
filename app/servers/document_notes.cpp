#include "app/servers/document_notes.h"

#include "model/analysis/explanation.h"
#include "model/compare/unchanged_lines.h"
#include "model/log/source_names.h"
#include "model/queries/method_notes_query.h"
#include "model/text/wording.h"
#include "parsers/input_limits.h"
#include "parsers/source/original_source.h"
#include "parsers/source/source_path.h"

#include <fmt/ranges.h>

#include <QFileInfo>
#include <QRegularExpression>
#include <QTextStream>

namespace jitlens {
namespace {

// The run's own source, and where it finds none, the editor's file as it was saved.
class DocumentFinder : public SourceFinder
{
public:
    DocumentFinder(const Run& run, std::shared_ptr<const SourceFile> document)
        : m_run(run)
        , m_document(std::move(document))
    {
    }

    FoundSource find(const std::string& className, const std::string& fileName, const std::string& classOrigin) override
    {
        const FoundSource found = m_run.sources().find(className, fileName, classOrigin);
        return found.file ? found : FoundSource{m_document};
    }

private:
    const Run& m_run;
    std::shared_ptr<const SourceFile> m_document;
};

std::shared_ptr<const SourceFile> savedDocument(const QString& path)
{
    QFile file(path);
    if (!QFileInfo(path).isFile() || !file.open(QIODevice::ReadOnly))
        return nullptr;
    SourceFile source{path.toStdString(), linesOfDocument(QTextStream(file.read(Limits::SourceBytes)).readAll())};
    source.tokens = highlight(source.lines, source.origin);
    return std::make_shared<const SourceFile>(std::move(source));
}

// Code that was commented out must not match the code that ran.
std::vector<std::string> withoutCommentLines(std::vector<std::string> lines, const QString& path)
{
    const auto tokens = highlight(lines, path.toStdString());
    for (std::size_t i = 0; i < tokens.size(); ++i) {
        if (tokens[i].size() == 1 && tokens[i].front().kind == TokenKind::Comment
            && tokens[i].front().end - tokens[i].front().start >= trimmed(lines[i]).size())
            lines[i].clear();
    }
    return lines;
}

bool namesLine(std::string_view text)
{
    static const QRegularExpression line(QStringLiteral(R"((?:line |\.\w+:)\d)"));
    return QString::fromUtf8(QByteArrayView(text)).contains(line);
}

struct NotesInJvm
{
    const WatchedJvm* jvm = nullptr;
    MethodNotes notes;

    auto merit() const { return std::pair(notes.isOptimised, notes.totalSamples); }
};

std::string hintFor(const LineNotes& line, const MethodNotes& notes)
{
    constexpr std::size_t longestPart = 90;
    constexpr std::size_t mostParts = 2;
    std::vector<std::string> parts;
    std::vector<std::string> inlined;
    for (const Annotation& annotation : line.annotations) {
        // C2 decides anew, so C1's refusals would mislead.
        if (annotation.mark == Mark::Branch || annotation.tone == Tone::Quiet
            || (!notes.isOptimised && annotation.mark != Mark::Deopt))
            continue;
        const auto text = shortened(annotation.headline + ' ' + annotation.detail, longestPart);
        auto& list = annotation.mark == Mark::Inlined || annotation.mark == Mark::Intrinsic ? inlined : parts;
        if (std::ranges::count(list, text) == 0)
            list.push_back(text);
    }
    parts.insert(parts.end(), inlined.begin(), inlined.end());
    if (parts.size() > mostParts) {
        parts[mostParts] = fmt::format("{} more", parts.size() - mostParts);
        parts.resize(mostParts + 1);
    }
    if (line.heat.total > 0)
        parts.insert(parts.begin(), shareText(line.heat.total, notes.javaSamples));
    return fmt::format("{}", fmt::join(parts, " · "));
}

void addNotes(std::map<int, EditorLine>& lines, const NotesInJvm& chosen)
{
    const auto& [jvm, notes] = chosen;
    const auto heading = fmt::format("{}: {}{}", notes.source.listing->method.java(), notes.context,
                                     jvm->title.empty() ? "" : ", in the JVM " + jvm->title);
    lines[notes.source.firstLine].explanation.push_back(heading
                                                        + (notes.samplesText.empty() ? "" : ". " + notes.samplesText));
    for (const LineNotes& each : notes.lines) {
        EditorLine& line = lines[each.line];
        if (auto hint = hintFor(each, notes); !hint.empty())
            line.hints.push_back(std::move(hint));
        if (each.line != notes.source.firstLine)
            line.explanation.push_back(heading);
        if (each.heat.total > 0)
            line.explanation.push_back(shareAndCountText(each.heat.total, notes.javaSamples)
                                       + " of the Java threads' time, with all that it calls.");
        for (const Annotation& annotation : each.annotations)
            line.explanation.push_back(annotation.text() + ". " + explain(jvm->run->log(), annotation).meaning);
    }
}

void addTo(EditorLine& target, const EditorLine& line, int movedFrom)
{
    if (movedFrom != Unknown)
        target.remarkOnMove = fmt::format(" (In the run, this was line {}.)", movedFrom);
    for (const std::string& hint : line.hints)
        target.hints.push_back(hint + (namesLine(hint) ? target.remarkOnMove : ""));
    for (const std::string& paragraph : line.explanation)
        target.explanation.push_back(paragraph + (namesLine(paragraph) ? target.remarkOnMove : ""));
    target.findings.insert(target.findings.end(), line.findings.begin(), line.findings.end());
}

} // namespace

std::vector<std::string> linesOfDocument(const QString& text)
{
    static const QRegularExpression lineEnd(QStringLiteral("\r\n|\r|\n"));
    std::vector<std::string> lines;
    for (const QString& line : text.split(lineEnd))
        lines.push_back(line.toStdString());
    return lines;
}

DocumentNotes::DocumentNotes(const WatchedRecording& recording, const QString& path, const QString& text)
    : m_path(path)
    , m_packages(declaredPackages(text))
{
    const auto fileName = QFileInfo(path).fileName().toStdString();
    const auto document = savedDocument(path);
    std::set<std::string> packages;
    for (QString package : std::as_const(m_packages))
        packages.insert(package.replace(u'/', u'.').toStdString());

    std::map<MethodName, NotesInJvm> byMethod;
    std::set<std::tuple<const Rule*, MethodName, std::optional<int>>> knownFindings;
    for (const WatchedJvm& jvm : recording.jvms) {
        const Run& run = *jvm.run;
        DocumentFinder finder(run, document);
        for (const MethodName& method : methodsOfSourceFile(run, packages, fileName)) {
            NotesInJvm candidate{&jvm, queryMethodNotes(run, method, finder)};
            const SourceListing& source = candidate.notes.source;
            if (source.file && (source.lines.empty() || wasSavedAfterRun(*source.file, run.path()))) {
                m_problem =
                    fmt::format("{} has changed since {} was written, so its lines cannot be matched. Record again.",
                                fileName, run.fileName());
                continue;
            }
            if (!source.file)
                continue;
            for (const Finding& finding : jvm.findings) {
                const auto reference = finding.method ? referenceSiteOf(*finding.method) : std::nullopt;
                const bool isHere = (reference ? reference->method : finding.method) == method;
                if (isHere && !finding.isNegligible
                    && knownFindings.emplace(finding.rule, *finding.method, finding.bci).second)
                    m_linesByText[source.file][source.firstLine]
                                 [source.lineToShow(reference ? reference->bci : finding.bci.value_or(EntryBci))]
                                     .findings.push_back(finding);
            }
            if (NotesInJvm& best = byMethod[method]; !best.jvm || candidate.merit() > best.merit())
                best = std::move(candidate);
        }
    }
    for (const auto& [method, chosen] : byMethod)
        addNotes(m_linesByText[chosen.notes.source.file][chosen.notes.source.firstLine], chosen);
}

bool DocumentNotes::isFor(const QString& text) const
{
    return declaredPackages(text) == m_packages;
}

std::map<int, EditorLine> DocumentNotes::linesIn(const std::vector<std::string>& text) const
{
    std::map<int, EditorLine> shown;
    const auto code = withoutCommentLines(text, m_path);
    for (const auto& [file, methods] : m_linesByText) {
        const auto numbers = unchangedLines(withoutCommentLines(file->lines, m_path), code);
        const auto numberNow = [&](int line) {
            return line >= 1 && line < std::ssize(numbers) ? numbers[line] : Unknown;
        };
        for (const auto& [firstLine, lines] : methods) {
            for (const auto& [number, line] : lines) {
                if (numberNow(firstLine) != Unknown && numberNow(number) != Unknown)
                    addTo(shown[numberNow(number)], line, numberNow(number) == number ? Unknown : number);
            }
        }
    }
    return shown;
}

} // namespace jitlens
