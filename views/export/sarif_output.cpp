#include "views/export/sarif_output.h"

#include "model/findings/ranking.h"
#include "model/queries/finding_arrangement.h"
#include "model/text/wording.h"
#include "views/export/json_output.h"

#include <QDir>
#include <QUrl>

#include <algorithm>

namespace jitlens {
namespace {

constexpr auto RepositoryId = "%SRCROOT%";

// In SARIF's plain text, brackets can make a link.
Json sarifMessage(std::string_view text)
{
    std::string escaped;
    for (const char each : printable(text)) {
        if (each == '[' || each == ']')
            escaped += '\\';
        escaped += each;
    }
    return {{"text", escaped}};
}

class SarifWriter
{
public:
    explicit SarifWriter(const SarifPaths& paths)
        : m_paths(paths)
    {
    }

    Json& addResult(const std::string& rule, const std::string& ruleTitle, std::string_view level, std::string message,
                    const FilePlace& place)
    {
        if (place.mayHaveMoved)
            message += " The file was saved after the run, so this may be another line now.";
        auto index = std::ranges::find(m_ruleIds, rule) - m_ruleIds.begin();
        if (index == std::ssize(m_ruleIds)) {
            m_ruleIds.push_back(rule);
            m_rules.push_back({{"id", rule}, {"shortDescription", {{"text", ruleTitle}}}});
        }
        Json& result = m_results.emplace_back(
            Json{{"ruleId", rule}, {"ruleIndex", index}, {"level", level}, {"message", sarifMessage(message)}});
        if (Json location = locationFor(place); !location.empty())
            result["locations"] = Json::array({std::move(location)});
        return result;
    }

    void write(std::ostream& out) const
    {
        const Json driver{{"name", "JITLens"}, {"version", JITLENS_VERSION}, {"rules", m_rules}};
        const Json run{{"tool", {{"driver", driver}}}, {"results", m_results}};
        out << dump({{"$schema", "https://json.schemastore.org/sarif-2.1.0.json"},
                     {"version", "2.1.0"},
                     {"runs", Json::array({run})}},
                    1)
            << '\n';
    }

private:
    // Null for a file outside the repository.
    Json artifactFor(const QString& path) const
    {
        const auto canonical = QFileInfo(path).canonicalFilePath();
        const auto relative = QDir(m_paths.repository).relativeFilePath(canonical);
        if (canonical.isEmpty() || relative.startsWith("../") || QDir::isAbsolutePath(relative))
            return {};
        return {{"uri", QUrl::toPercentEncoding(relative, "/").toStdString()}, {"uriBaseId", RepositoryId}};
    }

    Json locationFor(const FilePlace& place) const
    {
        Json location = Json::object();
        if (const Json source = artifactFor(QString::fromStdString(place.path)); !source.is_null()) {
            location["physicalLocation"]["artifactLocation"] = source;
            if (place.line != Unknown)
                location["physicalLocation"]["region"]["startLine"] = place.line;
        } else if (const Json log = artifactFor(m_paths.log); !log.is_null()) {
            location["physicalLocation"]["artifactLocation"] = log;
        }
        if (!place.method.empty())
            location["logicalLocations"] = Json::array({{{"fullyQualifiedName", place.method}, {"kind", "function"}}});
        return location;
    }

    const SarifPaths& m_paths;
    std::vector<std::string> m_ruleIds;
    Json m_rules = Json::array();
    Json m_results = Json::array();
};

} // namespace

SarifPaths sarifPathsFor(const QString& log)
{
    const auto here = QDir::current().canonicalPath();
    QDir folder(here);
    while (!folder.exists(".git")) {
        if (!folder.cdUp())
            return {here, log};
    }
    return {folder.path(), log};
}

void writeFindingsSarif(std::ostream& out, const FindingsResult& result, FindingsShown shown, const SarifPaths& paths,
                        const std::function<FilePlace(const Location&)>& placeInFile)
{
    SarifWriter sarif(paths);
    for (const Finding& finding : std::span(result.findings).first(listedPartOf(result, shown).count)) {
        const FilePlace place =
            finding.method ? placeInFile({.method = *finding.method, .rowBci = finding.bci}) : FilePlace();
        const auto message =
            paragraphOf(finding) + (finding.method ? " In the run, this was " + placeOf(finding) + '.' : "");
        const bool isWarning = finding.owner == Owner::App && !finding.isNegligible;
        Json& entry = sarif.addResult(std::string(finding.rule->name), kindTitleOf(*finding.rule),
                                      isWarning ? "warning" : "note", message, place);
        entry["partialFingerprints"]["jitlensFinding/v1"] = hidingKeyOf(finding);
        entry["properties"] = {{"owner", OwnerNames[toIndex(finding.owner)]}, {"flags", finding.flags}};
        if (finding.cost)
            entry["properties"]["cost"] = finding.cost->share();
    }
    sarif.write(out);
}

void writeCheckSarif(std::ostream& out, const std::vector<CheckResult>& results, const SarifPaths& paths)
{
    SarifWriter sarif(paths);
    for (const CheckResult& result : results) {
        const auto option = result.rule.substr(0, result.rule.find(' '));
        for (const CheckFailure& failure : result.failures) {
            sarif.addResult("check/" + option.substr(option.find_first_not_of('-')),
                            "The rule " + option + " of jitlens check fails", "error",
                            result.rule + " failed: " + failure.text, failure.place);
        }
    }
    sarif.write(out);
}

} // namespace jitlens
