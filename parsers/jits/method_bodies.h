#pragma once

#include "model/bytecode/instruction.h"
#include "parsers/log/inline_tree.h"

#include <map>
#include <set>

// What class files tell a reader whose log names calls only loosely.
namespace jitlens {

// A method's calls and allocations.
struct MethodBody
{
    MethodName method;
    int bytes = 0;
    std::vector<Instruction> instructions;

    const Instruction* at(int bci) const { return instructionAt(instructions, bci); }
};

using Bodies = std::vector<const MethodBody*>;

// Whether a call to this method can stand at a bci.
enum class Fit : std::uint8_t {
    No,
    Unchecked, // there is no bytecode
    Linked,    // a method handle or an invokedynamic, which can lead to any method
    Named,
};

Fit fitOfCall(const MethodBody& body, int bci, std::string_view holder, std::string_view name);
// So that a listing with no class file can name the callee of this verdict.
void noteInstruction(InlineTree& tree, const Event& verdict);

class MethodBodies
{
public:
    explicit MethodBodies(ClassSource& classes);

    // From all of the class's files, the likeliest first.
    const Bodies& overloads(const std::string& holder, const std::string& name);
    // A descriptor that ends in a parenthesis is no real one, and matches any. So does a size of 0.
    Bodies matching(const MethodName& method, int bytes);
    // False if class files show that a call which names this method cannot lead to the holder's method.
    bool mayBeTarget(const std::string& holder, const MethodName& called);
    // As far as its class file tells, nothing can override it.
    bool isFinal(const MethodName& method);
    // The one method near the callee's class, and outside the JDK, that calls it at this bci. Null if several do.
    const MethodBody* onlyCallerOf(const MethodName& callee, int bci);

private:
    // True for an interface, and where a class file is missing.
    bool mayExtend(const std::string& className, const std::string& ancestor);

    ClassSource& m_classes;
    std::vector<std::unique_ptr<MethodBody>> m_bodies;
    std::map<std::pair<std::string, std::string>, Bodies> m_overloads;
    std::set<std::string> m_searchedPackages;
    std::set<std::string> m_searchedClasses;
    std::map<std::pair<std::string, int>, Bodies> m_callers; // by the callee's name and the bci
};

} // namespace jitlens
