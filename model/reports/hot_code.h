#pragma once

#include "model/reports/sampled_code.h"

namespace jitlens {

// The code is null if the run has no samples.
Table hotMethods(RunPart& part, const SharedSampledCode& code);
Table hotLines(RunPart& part, const SharedSampledCode& code);

// These two need no RunPart, so any thread can ask.
Table callersOf(const SharedSampledCode& code, SampledMethodId method);
Table calleesOf(const SharedSampledCode& code, SampledMethodId method);

struct SampledLine
{
    SampledMethodId method{};
    SourcePlace place;
    SampleCount count;
    StackId hottest = StackId::None;
};

// Gives the frames of one source line one number. Those of a method that have no line share one too.
class SampledLines
{
public:
    SampledLines(Probes& probes, const SampledCode& code);

    // An index into lines.
    int numberOf(StackId frame);

    std::vector<SampledLine> lines;

private:
    struct Position
    {
        SampledMethodId method{};
        int bci = EntryBci;
        int line = Unknown;

        bool operator==(const Position&) const = default;
    };
    struct HashOfPosition
    {
        std::size_t operator()(const Position& position) const;
    };

    Probes& m_probes;
    const SampledCode& m_code;
    std::unordered_map<Position, int, HashOfPosition> m_byFrame;
    std::unordered_map<Position, int, HashOfPosition> m_byLine;
};

} // namespace jitlens
