#include "app/servers/document_notes.h"

#include "model/analysis/explanation.h"
#include "model/compare/unchanged_lines.h"
#include "model/log/source_names.h"
#include "model/queries/method_notes_query.h"
#include "model/text/wording.h"
#include "parsers/source/original_source.h"
#include "parsers/source/source_path.h"

#include <fmt/ranges.h>

#include <QDateTime>
#include <QFileInfo>
#include <QRegularExpression>

namespace jitlens {
namespace {

// The run's own source, and where it finds none, the editor's.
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

// Without a copy from that time, nothing tells which of its lines ran.
bool wasSavedAfterRun(const SourceFile& file, const Run& run)
{
    // Copying a project writes its files one after the other.
    constexpr int toleranceSeconds = 2;
    const auto timeOf = [](const std::string& path) { return QFileInfo(QString::fromStdString(path)).lastModified(); };
    return !isRecordedCopy(file) && timeOf(run.path()).secsTo(timeOf(file.origin)) > toleranceSeconds;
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
{
    const auto fileName = QFileInfo(path).fileName().toStdString();
    SourceFile file{path.toStdString(), linesOfDocument(text)};
    file.tokens = highlight(file.lines, file.origin);
    const auto document = std::make_shared<const SourceFile>(std::move(file));
    std::set<std::string> packages;
    for (QString package : declaredPackages(text))
        packages.insert(package.replace(u'/', u'.').toStdString());

    std::map<MethodName, NotesInJvm> byMethod;
    std::set<std::tuple<const Rule*, MethodName, std::optional<int>>> knownFindings;
    for (const WatchedJvm& jvm : recording.jvms) {
        const Run& run = *jvm.run;
        DocumentFinder finder(run, document);
        for (const MethodName& method : methodsOfSourceFile(run, packages, fileName)) {
            NotesInJvm candidate{&jvm, queryMethodNotes(run, method, finder)};
            const SourceListing& source = candidate.notes.source;
            if (source.file && (source.lines.empty() || wasSavedAfterRun(*source.file, run))) {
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
                    m_linesByText[source.file]
                                 [source.lineToShow(reference ? reference->bci : finding.bci.value_or(EntryBci))]
                                     .findings.push_back(finding);
            }
            if (NotesInJvm& best = byMethod[method]; !best.jvm || candidate.merit() > best.merit())
                best = std::move(candidate);
        }
    }
    for (const auto& [method, chosen] : byMethod)
        addNotes(m_linesByText[chosen.notes.source.file], chosen);
}

std::map<int, EditorLine> DocumentNotes::linesIn(const std::vector<std::string>& text) const
{
    std::map<int, EditorLine> shown;
    const auto append = [](auto& list, const auto& more) { list.insert(list.end(), more.begin(), more.end()); };
    for (const auto& [file, lines] : m_linesByText) {
        const auto numbers = unchangedLines(file->lines, text);
        for (const auto& [number, line] : lines) {
            if (number < 1 || number >= std::ssize(numbers) || numbers[number] == Unknown)
                continue;
            EditorLine& target = shown[numbers[number]];
            append(target.hints, line.hints);
            append(target.explanation, line.explanation);
            append(target.findings, line.findings);
        }
    }
    return shown;
}

} // namespace jitlens
