#include "model/loops/scalar_causes.h"

#include "model/base/npos.h"

#include <fmt/format.h>

namespace jitlens {
namespace {

// Later ones vectorise Math.min and Math.max of ints.
constexpr int LastJdkWithoutIntMinimum = 17;

bool isElementAccess(const Operation& operation)
{
    return operation.kind == Operation::Kind::LoadElement || operation.kind == Operation::Kind::StoreElement;
}

std::string_view typeOfLetter(char letter)
{
    constexpr std::array<std::string_view, 7> types{"byte", "char", "short", "int", "long", "float", "double"};
    const auto* const found = std::ranges::find(types, letter, [](std::string_view type) { return type.front(); });
    return found == types.end() ? "reference" : *found;
}

int bytesOfLetter(char letter)
{
    constexpr std::array<std::string_view, 4> byWidth{"b", "cs", "ifa", "ld"};
    return 1 << (std::ranges::find_if(byWidth, [&](auto some) { return some.find(letter) != npos; }) - byWidth.begin());
}

// The operation by which each iteration folds a value into the variable, such as sum += x. Null for any other change.
const Operation* reductionOf(const LoopShape& shape, const Operation& variable)
{
    const DataFlow& flow = shape.flow();
    const auto usesVariable = [&](OperationId value) {
        return shape.dependsOn(value, [&](const Operation& each) { return &each == &variable; });
    };
    const OperationId next = shape.nextValueOf(variable);
    const Operation* last = next == OperationId::None ? nullptr : &flow[next];
    for (const Operation* step = last; step && step != &variable;) {
        const auto name = step->event ? flow.code().log().name(step->event->call()->callee).name
                                      : std::string(step->mnemonic().substr(step->mnemonic().empty() ? 0 : 1));
        constexpr std::array folds{"add", "sub", "mul", "and", "or", "xor", "min", "max"};
        if (step->inputs.size() != 2 || step->opcode != last->opcode || std::ranges::count(folds, name) == 0
            || usesVariable(step->inputs[0]) == usesVariable(step->inputs[1]))
            return nullptr;
        step = &flow[step->inputs[usesVariable(step->inputs[0]) ? 0 : 1]];
    }
    const auto storesIt = [&](const Operation* each) {
        return each->kind == Operation::Kind::StoreElement && usesVariable(each->inputs[2]);
    };
    return std::ranges::any_of(shape.operations(), storesIt) ? nullptr : last;
}

bool isOfFloats(const Operation& reduction)
{
    return reduction.kind == Operation::Kind::Arithmetic
           && (reduction.mnemonic().front() == 'f' || reduction.mnemonic().front() == 'd');
}

class CauseFinder
{
public:
    CauseFinder(const LoopShape& shape, const ScalarCode& machine)
        : m_shape(shape)
        , m_flow(shape.flow())
        , m_code(m_flow.code())
        , m_machine(machine)
        , m_jdk(m_code.log().vm().feature())
    {
        std::ranges::copy_if(shape.operations(), std::back_inserter(m_accesses), [&](const Operation* each) {
            return isElementAccess(*each) && !shape.isInvariant(each->inputs[1]);
        });
    }

    std::vector<ScalarCause> find()
    {
        if (m_code.log().vm().flag("UseSuperWord") == "false")
            add(Kind::Disabled, m_shape.head(), "-XX:-UseSuperWord turns vectorisation off",
                "Run without -XX:-UseSuperWord.");
        if (m_machine.verdict.holdsLoops) {
            add(Kind::OuterLoop, m_shape.head(), "it holds another loop, and C2 vectorises only the innermost");
        } else {
            judgeOverheads();
            judgeControl();
            judgeMemory();
            judgeVariables();
            judgeArithmetic();
            judgeSize();
        }
        // C2 takes range checks only out of counted loops.
        if (m_found.contains(Kind::NotCounted) && m_machine.verdict.countOf(LoopOverhead::Kind::RangeCheck) > 0)
            m_found.erase(Kind::Check);
        std::vector<ScalarCause> causes;
        causes.reserve(m_found.size());
        for (auto& [kind, cause] : m_found)
            causes.push_back(std::move(cause));
        return causes;
    }

private:
    using Kind = ScalarCause::Kind;

    // A second of its kind elsewhere would outlast the cure, unless that cures it too.
    void add(Kind kind, InlinedSite site, std::string text, std::string_view cure = {})
    {
        ScalarCause& first = m_found.try_emplace(kind, ScalarCause{kind, site, std::move(text), cure}).first->second;
        if (cure.empty())
            first.cure = {};
    }

    void addAt(Kind kind, InlinedSite site, std::string_view what, std::string_view cure = {})
    {
        const auto place = site.frame == FrameId::None ? "" : " at " + m_code.placeText(site, m_shape.head().frame);
        add(kind, site, std::string(what) + place, cure);
    }

    void judgeOverheads()
    {
        using Overhead = LoopOverhead::Kind;
        for (const LoopOverhead& each : m_machine.verdict.overheads) {
            const Instruction* instruction = m_code.instructionAt(each.site);
            if (each.kind == Overhead::Call)
                addAt(Kind::Call, each.site, each.name.empty() ? "a call" : "a call to " + each.name,
                      cureForCall(each.site));
            else if (each.kind == Overhead::Allocation)
                addAt(Kind::Allocation, each.site, "an allocation");
            else if (each.kind != Overhead::RangeCheck && each.kind <= Overhead::OtherCheck && instruction
                     && !instruction->jumpTargets.empty())
                addAt(Kind::Branch, each.site, "a branch");
            else if (each.kind <= Overhead::OtherCheck)
                addAt(Kind::Check, each.site, each.kind == Overhead::RangeCheck ? "a range check" : "a check");
        }
    }

    // Inlined, a large callee would make the body too large.
    std::string_view cureForCall(InlinedSite site) const
    {
        constexpr int smallCallee = 35;
        const Event* refusal = m_code.eventAt(site, EventKind::InlineFail);
        const int bytes = refusal ? refusal->call()->calleeBytes : 0;
        return bytes > 0 && bytes <= smallCallee ? "Have the callee inlined, or write its work into the loop." : "";
    }

    // Not one that leaves the loop, as a search does.
    std::string_view cureForBranch(const Operation& branch) const
    {
        if (m_shape.leavesLoop(branch) || isJdkClass(m_code.methodOf(branch.site.frame).holder))
            return {};
        return m_jdk > LastJdkWithoutIntMinimum
                   ? "If the branch only chooses between values, compute the result without it, as Math.min and "
                     "Math.max do."
                   : "Remove the branch if it only skips harmless work. If it chooses between values, compute the "
                     "result with shifts and masks.";
    }

    void judgeControl()
    {
        if (!m_shape.counter() && !m_machine.isCounted) {
            add(Kind::NotCounted, m_shape.head(), "it has no counter that moves by a constant towards a fixed limit");
            // Its exit is a branch like any other.
            return;
        }
        if (m_shape.counter() && m_flow[m_shape.exitTest()->inputs[0]].mnemonic() == "lcmp")
            add(Kind::NotCounted, m_shape.head(), "its counter or its limit is a long", "Count with an int.");
        for (const Operation* each : m_shape.counter() ? m_shape.operations() : std::vector<const Operation*>()) {
            if (each->kind == Operation::Kind::Branch && each != m_shape.exitTest() && each->bcis.size() > 1
                && !m_shape.isInvariant(m_flow.idOf(*each)) && m_machine.makesChoices
                && !m_shape.isTestOfInnerLoop(*each))
                addAt(Kind::Branch, each->site, "a branch", cureForBranch(*each));
        }
    }

    void judgeMemory()
    {
        using enum Operation::Kind;
        if (m_accesses.empty() && !m_shape.has(Intrinsic) && !m_shape.has(Call) && !m_shape.has(UnseenCallee))
            add(Kind::NoArrays, m_shape.head(), "it goes through no array");
        for (const Operation* access : m_accesses) {
            if (access->mnemonic().front() == 'a')
                addAt(Kind::Objects, access->site, "an array of references");
            if (m_shape.counter())
                judgeIndex(*access);
        }
        for (const Operation* each : m_shape.operations()) {
            const bool isOfObject = each->kind == StoreField || each->kind == StoreElement;
            if (isOfObject && m_flow[each->inputs[0]].kind == Allocation
                && (each->kind == StoreField || !m_shape.isInvariant(each->inputs[0])))
                continue;
            if (each->kind == StoreField || each->kind == StoreStatic)
                addAt(Kind::CarriedValue, each->site, "a store to the field " + each->name);
            else if (each->kind == StoreElement && m_shape.isInvariant(each->inputs[1]))
                addAt(Kind::CarriedValue, each->site, "a store to the same element in each iteration");
        }
    }

    void judgeIndex(const Operation& access)
    {
        const auto index = m_shape.linear(access.inputs[1]);
        if (!index) {
            if (m_shape.dependsOn(access.inputs[1], isElementAccess))
                addAt(Kind::IndirectIndex, access.site, "an index that is read from an array");
            else if (!m_shape.dependsOn(access.inputs[1], [&](const Operation& each) { return isUnclear(each); }))
                addAt(Kind::IndirectIndex, access.site, "an index that is not the counter plus a constant");
            return;
        }
        const std::int64_t stride = index->factor * m_shape.stride();
        // Several accesses can cover a stride between them.
        const auto neighbours = std::ranges::count_if(m_accesses, [&](const Operation* each) {
            return each->opcode == access.opcode && isSameArray(*each, access);
        });
        if (std::abs(stride) > neighbours)
            addAt(Kind::Stride, access.site, fmt::format("an index that moves by {}", std::abs(stride)));
        if (!m_forwards)
            m_forwards = stride > 0;
        else if (*m_forwards != (stride > 0))
            addAt(Kind::Stride, access.site, "an index that runs against the others");
        if (access.kind == Operation::Kind::StoreElement)
            judgeLoadsAfter(access, *index);
    }

    // It may be a second counter, or an eliminated object's field.
    bool isUnclear(const Operation& operation) const
    {
        using enum Operation::Kind;
        return &operation != m_shape.counter()
               && (operation.kind == Phi || operation.kind == LoadField || operation.kind >= Call);
    }

    bool isSameArray(const Operation& left, const Operation& right) const
    {
        const Operation& one = m_flow[left.inputs[0]];
        const Operation& other = m_flow[right.inputs[0]];
        return &one == &other
               || (!one.name.empty() && one.name == other.name && one.inputs == other.inputs
                   && one.kind != Operation::Kind::Allocation);
    }

    void judgeLoadsAfter(const Operation& store, const LinearValue& stored)
    {
        const std::int64_t stride = stored.factor * m_shape.stride();
        for (const Operation* load : m_accesses) {
            const auto loaded = m_shape.linear(load->inputs[1]);
            if (load->kind != Operation::Kind::LoadElement || load->mnemonic().front() != store.mnemonic().front()
                || !loaded || loaded->factor != stored.factor)
                continue;
            const std::int64_t lead = (stored.offset - loaded->offset) * (stride > 0 ? 1 : -1);
            if (lead > 0 && stride != 0 && lead % stride == 0 && loaded->invariants == stored.invariants) {
                addAt(Kind::CarriedValue, load->site,
                      isSameArray(*load, store) ? "an element that an earlier iteration stored"
                                                : "an element that an earlier iteration may have stored, if the two "
                                                  "arrays are one,");
            } else if (loaded->invariants != stored.invariants) {
                addAt(Kind::CarriedValue, load->site,
                      "a load and a store at different offsets, which overlap if the arrays are one,");
            }
        }
    }

    void judgeVariables()
    {
        for (const Operation* variable :
             m_shape.counter() ? m_shape.carriedVariables() : std::vector<const Operation*>()) {
            const OperationId next = m_shape.nextValueOf(*variable);
            // A merge is the doing of a branch, which is a cause of its own.
            if (m_shape.strideOf(*variable) || next == OperationId::None || m_flow[next].kind == Operation::Kind::Phi
                || m_shape.isInvariant(next))
                continue;
            const Operation* reduction = reductionOf(m_shape, *variable);
            if (!reduction)
                addAt(Kind::CarriedValue, m_flow[next].site, "a value that each iteration takes from the one before");
            else if (isOfFloats(*reduction))
                addAt(Kind::FloatReduction, reduction->site, "a floating-point sum or product, whose order is fixed,");
            else if (isOnlyOfElements(*reduction))
                addAt(Kind::PlainSum, reduction->site,
                      "a plain sum, minimum or maximum, which C2 deems too cheap to vectorise,");
        }
    }

    bool isOnlyOfElements(const Operation& reduction) const
    {
        const auto isElement = [&](OperationId each) { return isElementAccess(m_flow[each]); };
        return std::ranges::any_of(reduction.inputs, isElement) && !m_shape.has(Operation::Kind::StoreElement);
    }

    void judgeArithmetic()
    {
        for (const Operation* each : m_shape.operations()) {
            const auto mnemonic = each->mnemonic();
            if (m_shape.isInvariant(m_flow.idOf(*each)))
                continue;
            const bool dividesIntegers = mnemonic == "idiv" || mnemonic == "ldiv" || mnemonic.ends_with("rem");
            if (dividesIntegers && !m_flow[each->inputs[1]].constant)
                addAt(Kind::Operation, each->site, "a division or remainder, for which x86 has no vector instruction,");
            if (each->kind == Operation::Kind::Intrinsic)
                judgeIntrinsic(*each);
            const bool isOfFloat = mnemonic.find_first_of("fd") != npos;
            if (each->kind == Operation::Kind::Conversion && (isOfFloat || mnemonic.find('l') != npos)
                && m_shape.dependsOn(each->inputs[0], isElementAccess))
                addMixedTypes(*each, mnemonic.front(), mnemonic.back());
        }
        for (const Operation* each : m_accesses) {
            const char first = m_accesses.front()->mnemonic().front();
            if (bytesOfLetter(each->mnemonic().front()) != bytesOfLetter(first))
                addMixedTypes(*each, first, each->mnemonic().front());
        }
        for (const Operation* variable : m_shape.carriedVariables()) {
            const Operation* reduction = m_shape.strideOf(*variable) ? nullptr : reductionOf(m_shape, *variable);
            const char element = m_accesses.empty() ? 'i' : m_accesses.front()->mnemonic().front();
            if (reduction && bytesOfLetter(element) < bytesOfLetter('i'))
                addMixedTypes(*reduction, element, 'i');
        }
    }

    void judgeIntrinsic(const Operation& call)
    {
        const auto id = m_code.log().text(call.event->reason);
        const auto isFolded = [&](const Operation* variable) { return reductionOf(m_shape, *variable) == &call; };
        if ((id == "_min" || id == "_max") && m_jdk <= LastJdkWithoutIntMinimum
            && std::ranges::none_of(m_shape.carriedVariables(), isFolded))
            addAt(Kind::Operation, call.site, "Math.min or Math.max of ints, which this JDK does not vectorise,");
        else if (id.starts_with("_dsqrt") && m_code.log().vm().numericFlag("UseAVX") == 0)
            addAt(Kind::Operation, call.site, "a square root, which C2 vectorises only with AVX,");
    }

    void addMixedTypes(const Operation& operation, char one, char other)
    {
        // From then on C2 converts between int, long, float and double in vectors, given AVX.
        constexpr int firstJdkWithVectorCasts = 21;
        const bool hasCasts = m_jdk >= firstJdkWithVectorCasts && m_code.log().vm().numericFlag("UseAVX") != 0;
        if (!hasCasts || std::min(bytesOfLetter(one), bytesOfLetter(other)) < bytesOfLetter('i'))
            addAt(Kind::MixedTypes, operation.site,
                  fmt::format("a mix of {} and {}", typeOfLetter(one), typeOfLetter(other)),
                  "Give the arrays and the arithmetic one type.");
    }

    // C2 vectorises by unrolling, and unrolls only a body of up to LoopUnrollLimit nodes.
    void judgeSize()
    {
        constexpr int largeBody = 40;
        if (m_found.empty() && m_machine.verdict.elementsPerPass == 1 && m_machine.instructions > largeBody)
            add(Kind::LargeBody, m_shape.head(), "a body too large for C2 to unroll",
                "Split it into loops with shorter bodies.");
    }

    const LoopShape& m_shape;
    const DataFlow& m_flow;
    const InlinedCode& m_code;
    const ScalarCode& m_machine;
    int m_jdk;
    // Those whose index changes.
    std::vector<const Operation*> m_accesses;
    std::optional<bool> m_forwards;
    std::map<Kind, ScalarCause> m_found;
};

} // namespace

std::vector<ScalarCause> scalarCausesOf(const LoopShape& shape, const ScalarCode& code)
{
    return CauseFinder(shape, code).find();
}

bool hasFloatReduction(const LoopShape& shape)
{
    return std::ranges::any_of(shape.carriedVariables(), [&](const Operation* variable) {
        const Operation* reduction = reductionOf(shape, *variable);
        return reduction && isOfFloats(*reduction);
    });
}

} // namespace jitlens
