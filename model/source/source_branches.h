#pragma once

#include "model/flow/loops.h"
#include "model/source/source_listing.h"

namespace jitlens {

// What a method's branches mean in its source. The bytecode's jump is often the opposite of the source's condition.
class SourceBranches
{
public:
    // Its lines must be gathered, and it must outlive this.
    SourceBranches(const JitLog& log, const SourceListing& source);

    // To "true 78%" or "about 1,000 iterations" where that is certain, and else to where the ways lead.
    void reword(Annotation& branch) const;
    // The same for the sides that a counted run saw.
    void rewordCounted(Annotation& branch, const InstructionCounts& counts) const;

private:
    struct LoopTest
    {
        std::int64_t iterations = 0;
        std::int64_t exits = 0;
    };

    struct Operand
    {
        std::string text; // empty if it is the whole condition
        bool isTrueIfTaken = false;
    };

    struct Sides
    {
        int target = 0;
        std::int64_t taken = 0;
        std::int64_t notTaken = 0;
    };

    void findLoopTests();
    bool mayEndByThrowing(const Loop& loop, std::int64_t exits) const;
    void findConditionOn(int line, const std::vector<int>& bcis);
    void rewordAsCondition(Annotation& branch, const Sides& counts) const;
    void rewordAsWays(Annotation& branch, const Sides& counts) const;

    const SourceListing& m_source;
    int m_invocations = 0; // known only for the compiled method itself
    std::vector<Instruction> m_instructions;
    std::map<int, int> m_lines; // all three by bci
    std::map<int, LoopTest> m_loopTests;
    std::map<int, Operand> m_operands;
};

} // namespace jitlens
