#pragma once

#include "model/instrument/run_part.h"

namespace jitlens {

struct KeyFigure
{
    std::string value; // "4,012"
    std::string label; // "compilations"
    std::string aside;
};

std::vector<KeyFigure> keyFigures(RunPart& part);
// The JVM, its command and its flags, each with a label. What the log does not say is left out.
std::vector<std::pair<std::string, std::string>> runFacts(const JitLog& log);

} // namespace jitlens
