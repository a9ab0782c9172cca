#include "app/recording/log_head.h"

#include "parsers/recording/recording_folder.h"

#include <QFile>
#include <QRegularExpression>

namespace jitlens {

LogHead readLogHead(const QString& path)
{
    constexpr qint64 mostBytes = 1 << 20;
    static const QRegularExpression time(QStringLiteral(R"(time_ms='(\d+)')"));
    static const QRegularExpression command(QStringLiteral(R"(<command>\s*[^<\s])"));
    QFile file(path);
    const auto text = file.open(QIODevice::ReadOnly) ? QString::fromUtf8(file.read(mostBytes)) : QString();
    const auto head = text.section("</launcher>", 0, 0);
    return {head.size() < text.size(), time.match(head).captured(1).toLongLong(), recordingIdIn(head),
            head.contains("SUN_STANDARD") && !head.contains(command)};
}

} // namespace jitlens
