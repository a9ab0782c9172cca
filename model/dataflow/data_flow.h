#pragma once

#include "model/dataflow/inlined_code.h"

namespace jitlens {

enum class OperationId : std::uint32_t { None = UINT32_MAX };

// What one instruction computes or does. Loads and stores of variables are none: they only pass values on.
struct Operation
{
    // With their inputs.
    enum class Kind : std::uint8_t {
        Opaque, // a parameter, or what cannot be followed
        Constant,
        Phi,        // the values that meet
        Arithmetic, // its operands
        Conversion,
        Comparison,
        Allocation, // an array's length, if the bytecode gives it
        Length,     // array
        LoadField,  // object
        StoreField, // object, value
        LoadStatic,
        StoreStatic,  // value
        LoadElement,  // array, index
        StoreElement, // array, index, value
        Call,         // the arguments of a call that remains
        Intrinsic,    // arguments
        UnseenCallee, // the arguments of an inlined method whose bytecode is missing
        Branch,       // what it tests
        Return,       // value; only from the compiled method itself
        Throw,        // exception
        Lock,         // object
    };

    Kind kind{};
    InlinedSite site;
    int opcode = Unknown;
    std::vector<OperationId> inputs;
    // Of a phi in a method's body, where each input comes from. Of a branch, the sides that were compiled.
    std::vector<int> bcis;
    // Only of an int or a long.
    std::optional<std::int64_t> constant;
    // A field's name, or the class that is allocated.
    std::string name;
    // The verdict on a call.
    const Event* event = nullptr;
    // The profile never saw the way here.
    bool isCold = false;
    // Otherwise nothing uses its value.
    bool isLive = false;

    std::string_view mnemonic() const;
};

// The values of one compilation, followed through its variables, its stack and its inlined calls. What C2 left out of
// the compilation is left out here too.
class DataFlow
{
public:
    explicit DataFlow(const InlinedCode& code);

    const InlinedCode& code() const { return m_code; }
    // Each comes after its inputs, but for a phi.
    std::span<const Operation> operations() const { return m_operations; }
    const Operation& operator[](OperationId id) const { return m_operations[toIndex(id)]; }
    OperationId idOf(const Operation& operation) const { return toId<OperationId>(&operation - m_operations.data()); }

private:
    void removeTrivialPhis();
    void foldConstants();
    void markLive();

    const InlinedCode& m_code;
    std::vector<Operation> m_operations;
};

} // namespace jitlens
