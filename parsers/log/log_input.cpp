#include "parsers/log/log_input.h"

#include "model/base/input_error.h"
#include "model/text/wording.h"
#include "parsers/input_limits.h"
#include "parsers/log/packed_stream.h"

#include <fmt/ranges.h>

#include <QDir>
#include <QStringDecoder>
#include <QTemporaryFile>

#include <cerrno>

namespace jitlens {
namespace {

// The bytes of one entry as UTF-8. PowerShell and Notepad can save a log as UTF-16.
class EntryText
{
public:
    explicit EntryText(PackedStream& stream)
        : m_stream(stream)
        , m_head(stream.read(HeadBytes))
    {
        if (const auto encoding = QStringConverter::encodingForData(m_head);
            encoding && encoding != QStringConverter::Utf8) {
            m_decoder.emplace(*encoding);
            m_head = decoded(m_head);
        }
    }

    const QByteArray& head() const { return m_head; }
    std::string_view headText() const { return {m_head.constData(), static_cast<std::size_t>(m_head.size())}; }
    LogKind kind() const { return kindOfLog(headText()); }
    bool isRecoded() const { return m_decoder.has_value(); }
    QByteArray next() { return decoded(m_stream.read(Limits::MiB)); }

private:
    QByteArray decoded(const QByteArray& bytes)
    {
        return m_decoder ? QString(m_decoder->decode(bytes)).toUtf8() : bytes;
    }

    PackedStream& m_stream;
    QByteArray m_head;
    std::optional<QStringDecoder> m_decoder;
};

std::shared_ptr<const InputFile> copyToTemporaryFile(EntryText& text, PackedStream& stream, const std::string& name,
                                                     const ReadOptions& options)
{
    auto copy = std::make_unique<QTemporaryFile>();
    const auto cannotWrite = [&](const QString& cause) {
        return InputError(fmt::format("Cannot unpack {} into {}: {}. Make room there, or set TMPDIR.", name,
                                      QDir::tempPath().toStdString(), cause.toStdString()));
    };
    if (!copy->open())
        throw cannotWrite(copy->errorString());
    // Without a name, it goes when the process ends, however that happens.
    copy->setAutoRemove(!QFile::remove(copy->fileName()));

    std::uint64_t written = 0;
    for (QByteArray bytes = text.head(); !bytes.isEmpty(); bytes = text.next()) {
        written += bytes.size();
        if (written > Limits::UnpackedBytes
            || written > Limits::FreelyUnpackedBytes + stream.packedBytesRead() * Limits::PackingRatio) {
            throw InputError(fmt::format("{} unpacks to more than {} GiB or {} times its own size, which is not what a "
                                         "log does. If it is one, unpack it and open the plain file.",
                                         name, Limits::UnpackedBytes / Limits::MiB / 1024, Limits::PackingRatio));
        }
        if (copy->write(bytes) != bytes.size() || !copy->flush())
            throw cannotWrite(qt_error_string(errno));
        if (options.progress && !options.progress(stream.packedBytesRead(), stream.packedSize()))
            throw Cancelled();
    }
    return std::make_shared<const InputFile>(std::move(copy));
}

void takeLogFromArchive(PackedStream& stream, LogInput& input, const ReadOptions& options)
{
    constexpr std::size_t mostNamed = 5;
    constexpr std::size_t mostThreadFiles = 256;
    std::vector<std::string> rivals;
    LogKind kind = LogKind::Empty;
    int entries = 0;
    for (auto entry = stream.entryName(); entry; entry = stream.nextEntry()) {
        EntryText text(stream);
        kind = text.kind();
        ++entries;
        const auto fileName = QFileInfo(QString::fromStdString(*entry)).fileName();
        const bool isThreadFile =
            kind == LogKind::LogPart && fileName.startsWith("hs_c") && input.threadFiles.size() < mostThreadFiles;
        // A whole log wins over a part, that over an agent's file, JFR or printed lines, and those over other text.
        const bool isBest = mayHoldCompilations(kind) && (!input.file || kind < input.kind);
        const auto copy = isBest || isThreadFile ? copyToTemporaryFile(text, stream, input.name, options) : nullptr;
        if (isThreadFile)
            input.threadFiles[fileName] = copy;
        if (isBest) {
            input.file = copy;
            input.kind = kind;
            rivals.clear();
        }
        if (input.file && kind == input.kind && kind <= LogKind::PrintedText)
            rivals.push_back(*entry);
    }
    if (rivals.size() > 1) {
        throw InputError(fmt::format("{} holds several logs ({}). Unpack it and open one of them.", input.name,
                                     someOf(rivals, mostNamed)));
    }
    if (!input.file && stream.problem().empty())
        entries == 1 ? refuseInput(input.name, kind) : refuseInput(input.name, "holds no compilation log");
}

// A log can start late in a file: after a program's output, or after the zeros that rotating it leaves.
LogKind kindFurtherOn(const LogInput& input, const ReadOptions& options)
{
    constexpr std::size_t overlap = 4096;
    for (std::uint64_t offset = 0, size = input.file->size(); offset < size; offset += Limits::MiB - overlap) {
        if (const LogKind kind = kindOfLog(input.file->read(offset, Limits::MiB)); kind <= LogKind::PrintedText)
            return kind;
        if (options.progress && !options.progress(offset, size))
            throw Cancelled();
    }
    refuseInput(input.name, input.kind);
}

void refuseIfNothingUnpacked(const PackedStream& stream, const LogInput& input)
{
    if (!input.file && !stream.problem().empty())
        throw InputError(
            fmt::format("{} cannot be unpacked: {}. Copy or pack it again.", input.name, stream.problem()));
}

void warnOfUnpacking(const PackedStream& stream, LogInput& input)
{
    if (!stream.problem().empty()) {
        input.warnings.push_back(
            fmt::format("The packed file is cut off or corrupt ({}). The {} that could be unpacked "
                        "were read, but corrupt ones can be wrong. Copy or pack it again.",
                        stream.problem(), counted(static_cast<std::int64_t>(input.file->size()), "byte")));
    }
}

} // namespace

LogInput openLogInput(const QString& path, const ReadOptions& options)
{
    const bool isStandardInput = path == u"-";
    LogInput input{.name = isStandardInput ? "Standard input" : path.toStdString(), .isCopy = true};
    const QFileInfo info(path);
    if (!isStandardInput && (!info.exists() || info.isDir()))
        refuseInput(input.name, info.isDir() ? "is a folder" : "does not exist");

    PackedStream stream(path);
    // Zeros at the start read as a tar with no files.
    if (stream.isArchive() && (stream.entryName() || !stream.problem().empty())) {
        takeLogFromArchive(stream, input, options);
    } else {
        EntryText text(stream);
        input.kind = stream.isArchive() ? LogKind::OtherText : text.kind();
        input.isCopy = isStandardInput || !info.isFile() || stream.isCompressed() || text.isRecoded();
        if (mayHoldCompilations(input.kind))
            input.file = input.isCopy ? copyToTemporaryFile(text, stream, input.name, options)
                                      : std::make_shared<const InputFile>(path);
    }

    refuseIfNothingUnpacked(stream, input);
    if (!input.file)
        refuseInput(input.name, input.kind);
    if (input.kind > LogKind::PrintedText)
        input.kind = kindFurtherOn(input, options);
    warnOfUnpacking(stream, input);
    return input;
}

LogInput openOtherInput(const QString& path, const ReadOptions& options, const InputTest& test)
{
    const bool isStandardInput = path == u"-";
    LogInput input{.name = isStandardInput ? "Standard input" : path.toStdString()};
    PackedStream stream(path);
    std::string refusedHead;
    for (auto entry = stream.entryName(); entry; entry = stream.isArchive() ? stream.nextEntry() : std::nullopt) {
        EntryText text(stream);
        if (!test.accepts(text.headText())) {
            refusedHead = text.headText();
            continue;
        }
        if (input.file)
            throw InputError(input.name + " holds several such files. Unpack it and give one of them.");
        input.isCopy = isStandardInput || !QFileInfo(path).isFile() || stream.isCompressed() || stream.isArchive()
                       || text.isRecoded();
        input.file = input.isCopy ? copyToTemporaryFile(text, stream, input.name, options)
                                  : std::make_shared<const InputFile>(path);
    }
    refuseIfNothingUnpacked(stream, input);
    if (!input.file)
        test.refuse(input.name, refusedHead);
    warnOfUnpacking(stream, input);
    return input;
}

std::optional<std::string> headOfInput(const QString& path)
{
    if (path == u"-" || !QFileInfo(path).isFile())
        return std::nullopt;
    PackedStream stream(path);
    const EntryText text(stream);
    if (stream.isArchive() || (text.head().isEmpty() && !stream.problem().empty()))
        return std::nullopt;
    return std::string(text.headText());
}

} // namespace jitlens
