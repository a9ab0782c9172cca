#pragma once

#include "model/log/compilation.h"
#include "model/log/source_names.h"
#include "parsers/log/log_input.h"

// What the Truffle engine writes with --engine.TraceCompilation and its sister options.
namespace jitlens {

struct TracedCall
{
    int depth = 0; // 1 for a call in the compiled function
    std::string verdict;
    std::string callee;
};

struct TracedWarning
{
    std::string message;
    std::string place; // in the language's interpreter: "Mini.java:32"
    bool isOnlyInfo = false;
};

// Compiled code went back to the interpreter.
struct TracedTransfer
{
    Millis time = NoTime;
    std::string place; // in the guest's source if that is another line, and in the language's interpreter
};

struct TracedCompilation
{
    // The call target's, with hashes and marks.
    std::string name;
    SourcePlace source;
    int tier = 0;
    Outcome outcome = Outcome::Queued;
    bool wasDequeued = false;
    std::string failure;
    Millis queued = NoTime;
    Millis started = NoTime;
    Millis finished = NoTime;
    int nativeBytes = Unknown;
    std::uint64_t entry = 0;

    std::vector<TracedCall> calls;
    bool hasWholeTree = false;
    std::uint32_t unplacedCalls = 0;
    std::vector<TracedWarning> warnings;
    std::vector<TracedTransfer> transfers;

    RetireCause retireCause = RetireCause::Unknown;
    Millis retired = NoTime;
    std::string retireReason;
    std::optional<std::size_t> replacedBy;
};

struct TruffleTrace
{
    std::vector<TracedCompilation> compilations;
    bool hasTransfers = false;
    bool hasInlining = false;
    std::vector<std::string> warnings;
};

// Its times count from its first. Throws InputError and Cancelled.
TruffleTrace readTruffleTrace(const LogInput& input, const ReadOptions& options);

} // namespace jitlens
