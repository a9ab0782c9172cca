#pragma once

#include "model/check/check.h"
#include "views/export/findings_output.h"

// SARIF 2.1.0, for code scanning in a build server.
namespace jitlens {

struct SarifPaths
{
    // What all paths are relative to.
    QString repository;
    // It stands in as the file of a result that has no source in the repository, since GitHub demands one.
    QString log;
};

// The repository is the nearest folder with a .git, from the current one up; without one, the current folder.
SarifPaths sarifPathsFor(const QString& log);

void writeFindingsSarif(std::ostream& out, const FindingsResult& result, FindingsShown shown, const SarifPaths& paths,
                        const std::function<FilePlace(const Location&)>& placeInFile);
void writeCheckSarif(std::ostream& out, const std::vector<CheckResult>& results, const SarifPaths& paths);

} // namespace jitlens
