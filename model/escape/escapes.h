#pragma once

#include "model/dataflow/data_flow.h"
#include "model/escape/allocation.h"

#include <set>

namespace jitlens {

// Follows each object that a compilation makes through its variables, calls and fields, as C2's escape analysis does.
class Escapes
{
public:
    // An object that survives holds on to all that is stored in it.
    Escapes(const DataFlow& flow, const std::function<bool(const Operation& allocation)>& survives);

    // In the order of their kinds, and the likeliest of a kind first.
    std::vector<Escape> of(const Operation& allocation) const;
    // The inlined method without bytecode that it is handed to; empty if there is none.
    std::string lostIn(const Operation& allocation) const;

private:
    // The allocations that a value can be. OperationId::None stands for any object from elsewhere.
    using Objects = std::set<OperationId>;

    const Objects& objectsOf(OperationId value) const { return m_objects[toIndex(value)]; }
    bool propagate(const Operation& operation);
    void noteUses(const Operation& operation);
    void noteStore(const Operation& store);
    void noteCall(const Operation& call);
    void noteLength(const Operation& allocation);
    void noteMerge(const Operation& merge);
    void note(OperationId value, Escape::Kind kind, const Operation& at, const std::string& what);

    struct Use
    {
        Escape::Kind kind{};
        const Operation* at = nullptr;
        // It can have a mark for the place.
        std::string what;
    };

    const DataFlow& m_flow;
    const InlinedCode& m_code;
    std::function<bool(const Operation&)> m_survives;
    std::vector<Objects> m_objects;
    // By object and field. An array has one field for each constant index, and one for all others.
    std::map<OperationId, std::map<std::string, Objects>> m_fields;
    std::map<OperationId, std::vector<Use>> m_uses;
    std::map<OperationId, std::string> m_lostIn;
};

} // namespace jitlens
