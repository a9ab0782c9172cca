#include "parsers/recording/benchmark.h"

#include <QRegularExpression>

namespace jitlens {
namespace {

Benchmark benchmarkInLog(const JitLog& log)
{
    static const QRegularExpression stub(
        QStringLiteral(R"(^(.*)\.jmh_generated\.(.+)_(.+)_jmhTest::\w+_(thrpt|avgt|sample|ss)_jmhStub\()"));
    static const QRegularExpression method(QStringLiteral(R"(^(.+)_(?:thrpt|avgt|sample|ss)_jmhStub$)"));
    for (std::size_t i = 0; i < log.methodCount(); ++i) {
        const MethodName name = log.name(toId<MethodId>(i));
        const auto match = stub.match(QString::fromStdString(name.exact()));
        if (!match.hasMatch())
            continue;
        // Both the class and the method can have underscores. A group's stubs have the names of its members.
        const auto joined = match.captured(2) + u'_' + match.captured(3);
        const auto own = method.match(QString::fromStdString(name.name)).captured(1);
        const auto member = joined.endsWith(u'_' + own) ? own : match.captured(3);
        return {match.captured(1) + u'.' + joined.chopped(member.size() + 1) + u'.' + member, match.captured(4)};
    }
    return {};
}

} // namespace

QByteArray Benchmark::toLines() const
{
    return (QStringList{name, mode} + parameters).join(u'\n').toUtf8() + '\n';
}

Benchmark Benchmark::fromLines(const QByteArray& lines)
{
    const auto fields = QString::fromUtf8(lines).remove(u'\r').trimmed().split(u'\n');
    return {fields.value(0), fields.value(1), fields.mid(2)};
}

Benchmark benchmarkOf(const JitLog& log, const std::map<std::string, std::string, std::less<>>& agentProperties)
{
    if (!log.vm().command.starts_with("org.openjdk.jmh.runner.ForkedMain "))
        return {};
    constexpr std::string_view parameterPrefix = "jmh.param.";
    Benchmark benchmark;
    for (const auto& [key, value] : agentProperties) {
        const auto text = QString::fromStdString(value).simplified();
        if (key == "jmh.benchmark")
            benchmark.name = text;
        else if (key == "jmh.mode")
            benchmark.mode = text;
        else if (key.starts_with(parameterPrefix))
            benchmark.parameters += QString::fromStdString(key.substr(parameterPrefix.size())) + u'=' + text;
    }
    return benchmark.name.isEmpty() ? benchmarkInLog(log) : benchmark;
}

} // namespace jitlens
