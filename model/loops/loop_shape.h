#pragma once

#include "model/dataflow/data_flow.h"
#include "model/loops/loop_nest.h"

#include <set>

namespace jitlens {

// The counter times a factor, plus a constant, plus what does not change in the loop.
struct LinearValue
{
    std::int64_t factor = 0;
    std::int64_t offset = 0;
    std::map<OperationId, std::int64_t> invariants;
};

// How the values of one bytecode loop change from one iteration to the next.
class LoopShape
{
public:
    LoopShape(const DataFlow& flow, const LoopNest& nest, int loop);

    const DataFlow& flow() const { return m_flow; }
    InlinedSite head() const { return m_nest.headOf(m_loop); }
    // Otherwise C2 left out the loop, or its way back to the head.
    bool isCompiled() const { return m_isCompiled; }
    // The live ones, with those of inlined callees and nested loops.
    const std::vector<const Operation*>& operations() const { return m_operations; }
    bool has(Operation::Kind kind) const { return std::ranges::count(m_operations, kind, &Operation::kind) > 0; }

    // The variable that moves by a constant and is tested against an invariant. Null if there is none.
    const Operation* counter() const { return m_counter; }
    const Operation* exitTest() const { return m_exitTest; }
    std::int64_t stride() const { return m_stride; }

    bool leavesLoop(const Operation& branch) const;
    // Of one that C2 has unrolled completely, if this is the innermost machine loop.
    bool isTestOfInnerLoop(const Operation& branch) const;
    bool isInvariant(OperationId value) const;
    std::optional<LinearValue> linear(OperationId value) const { return linearIn(m_counter, value, 0); }
    // Those at the head that the loop changes.
    std::vector<const Operation*> carriedVariables() const;
    // What a variable has at the end of an iteration. None if that differs between the ways back.
    OperationId nextValueOf(const Operation& variable) const;
    // The constant that each iteration adds to it.
    std::optional<std::int64_t> strideOf(const Operation& variable) const;
    // Within one iteration.
    bool dependsOn(OperationId value, const std::function<bool(const Operation&)>& isSource) const;

private:
    bool isInside(const Operation& operation) const { return m_nest.holds(m_loop, operation.site); }
    bool isAtHead(const Operation& operation) const;
    bool keepsItsValue(const Operation& operation) const;
    std::optional<LinearValue> linearIn(const Operation* variable, OperationId value, int depth) const;
    void findCounter();

    const DataFlow& m_flow;
    const LoopNest& m_nest;
    int m_loop;
    bool m_isCompiled = false;
    std::vector<const Operation*> m_operations;
    std::set<std::string> m_storedFields;
    std::set<char> m_storedElements;
    bool m_hasCall = false;
    std::set<OperationId> m_varying;
    const Operation* m_counter = nullptr;
    const Operation* m_exitTest = nullptr;
    std::int64_t m_stride = 0;
};

} // namespace jitlens
