#include "parsers/profile/code_locator.h"

#include "model/base/input_error.h"
#include "parsers/input_limits.h"

namespace jitlens {
namespace {

// Back from an address, through the nmethods that may reach it.
constexpr int MostNmethodSteps = 4096;

// x86's call with a displacement, or AArch64's bl.
bool endsInDirectCall(std::string_view code, std::string_view cpu)
{
    if (cpu == "aarch64")
        return code.size() >= 4 && (static_cast<unsigned char>(code.back()) & 0xfc) == 0x94;
    return code.size() >= 5 && code[code.size() - 5] == '\xe8';
}

// A sample at a return address waited for the callee's return, so it belongs to the call.
std::vector<AgentPosition> positionsWithReturns(AgentCodeBody body, std::string_view cpu)
{
    for (AgentPosition& position : body.positions) {
        if (position.end < body.bytes.size()
            && endsInDirectCall(std::string_view(body.bytes).substr(0, position.end), cpu))
            ++position.end;
    }
    std::ranges::stable_sort(body.positions, {}, &AgentPosition::end);
    return std::move(body.positions);
}

} // namespace

CodeLocator::CodeLocator(const AssemblyBuilder& assemblies, const AgentCodeReader& agentCode, ProfileBuilder& builder)
    : m_log(assemblies.log())
    , m_file(agentCode.file())
    , m_stubs(m_file ? &agentCode.map() : nullptr)
    , m_builder(builder)
    , m_positions(m_file ? m_file->code.size() : 0)
    , m_decoded(assemblies, builder)
{
    listNmethods(agentCode);
    std::ranges::stable_sort(m_nmethods, {}, &Nmethod::start);
    std::uint64_t reach = 0;
    for (Nmethod& nmethod : m_nmethods) {
        reach = std::max(reach, nmethod.end);
        nmethod.reach = reach;
        m_starts.push_back(nmethod.start);
    }
    chooseCodeToDecode();
}

// C2's, with a five-hundredth of the samples. C1's code keeps the bytecode's order.
void CodeLocator::chooseCodeToDecode()
{
    constexpr std::ptrdiff_t mostNmethods = 500;
    auto addresses = m_file ? m_file->someSampledAddresses : std::vector<std::uint64_t>();
    std::ranges::sort(addresses);
    for (Nmethod& each : m_nmethods) {
        const auto samples =
            std::ranges::lower_bound(addresses, each.end) - std::ranges::lower_bound(addresses, each.start);
        each.isWorthDecoding = each.compilation != CompilationId::None
                               && m_log.compilation(each.compilation).compiler == Compiler::C2
                               && samples * mostNmethods >= std::ssize(addresses);
    }
}

Millis CodeLocator::clockTime(AgentTime time) const
{
    return static_cast<Millis>(time / 1000) - m_log.vm().startTime;
}

void CodeLocator::listNmethods(const AgentCodeReader& agentCode)
{
    std::unordered_set<const AgentCode*> joined;
    for (const Compilation& each : m_log.compilations()) {
        if (!each.hasNmethod || each.run != 0 || each.address == 0)
            continue;
        Nmethod nmethod{.start = each.address,
                        .end = each.address + std::max(each.blobBytes, 0),
                        .installed = each.installed,
                        .compilation = m_log.idOf(each),
                        .code = agentCode.find(each)};
        if (nmethod.code) {
            joined.insert(nmethod.code);
            nmethod.end = std::max(nmethod.end, nmethod.code->address + nmethod.code->size);
        }
        m_nmethods.push_back(nmethod);
    }
    for (const AgentCode& code : m_file ? m_file->code : std::span<const AgentCode>()) {
        if (!joined.contains(&code))
            m_nmethods.push_back(
                {code.address, code.address + code.size, 0, clockTime(code.time), CompilationId::None, &code});
    }
}

// The JVM uses addresses again, so this is the last that was installed there until then.
const CodeLocator::Nmethod* CodeLocator::nmethodAround(std::uint64_t address, Millis time) const
{
    // The log's start and its stamps are both rounded.
    constexpr Millis rounding = 2;
    const auto rank = [&](const Nmethod& each) {
        const bool isLater = each.installed > time + rounding;
        return std::pair(isLater, isLater ? each.installed : -each.installed);
    };
    const Nmethod* best = nullptr;
    auto each = std::make_reverse_iterator(m_nmethods.begin()
                                           + (std::ranges::upper_bound(m_starts, address) - m_starts.begin()));
    for (int step = 0; step < MostNmethodSteps && each != m_nmethods.rend() && each->reach > address; ++step, ++each) {
        const bool wasFreed =
            each->code && each->code->unloaded != 0 && clockTime(each->code->unloaded) + rounding < time;
        if (address < each->end && !wasFreed && (!best || rank(*each) < rank(*best)))
            best = &*each;
    }
    return best;
}

bool CodeLocator::wasUsedAgain(std::uint64_t address) const
{
    int count = 0;
    auto each = std::make_reverse_iterator(m_nmethods.begin()
                                           + (std::ranges::upper_bound(m_starts, address) - m_starts.begin()));
    for (int step = 0; step < MostNmethodSteps && each != m_nmethods.rend() && each->reach > address; ++step, ++each) {
        if (address < each->end && ++count > 1)
            return true;
    }
    return false;
}

SampledMethodId CodeLocator::methodOf(MethodKey key)
{
    const auto [known, isNew] = m_methods.try_emplace(key);
    if (isNew)
        known.value() = m_builder.method(m_file->nameOf(key).value_or(unnamedMethod(key)));
    return known->second;
}

SampledMethodId CodeLocator::compiledMethodOf(const Nmethod& nmethod)
{
    if (nmethod.code)
        return methodOf(nmethod.code->method);
    const MethodId method = m_log.compilation(nmethod.compilation).method;
    const auto [known, isNew] = m_loggedMethods.try_emplace(method);
    if (isNew)
        known->second = m_builder.method(m_log.name(method));
    return known->second;
}

const std::vector<AgentPosition>& CodeLocator::positionsOf(const AgentCode& code)
{
    auto& known = m_positions[&code - m_file->code.data()];
    if (known)
        return *known;
    auto& positions = known.emplace();
    try {
        positions = positionsWithReturns(m_file->bodyOf(code), m_file->start.value_or(AgentStart()).cpu);
    } catch (const InputError& error) {
        if (std::ranges::count(m_builder.info().warnings, error.what()) == 0)
            m_builder.info().warnings.emplace_back(error.what());
    }
    return positions;
}

// The JVM names only the last instruction of a bytecode, and those before lead up to it.
const AgentPosition* CodeLocator::nextPositionOf(const Nmethod& nmethod, std::uint64_t address)
{
    if (!nmethod.code || address < nmethod.code->address)
        return nullptr;
    const auto& positions = positionsOf(*nmethod.code);
    const auto next = std::ranges::upper_bound(positions, address - nmethod.code->address, {}, &AgentPosition::end);
    return next == positions.end() ? nullptr : &*next;
}

void CodeLocator::addNotedFrames(const AgentPosition& position, Where tier)
{
    for (auto id = position.frame; id != 0 && std::ssize(m_frames) < Limits::TagDepth;) {
        const AgentFrame& frame = m_file->frames[id];
        m_frames.push_back({.method = methodOf(frame.method),
                            .bci = std::max(frame.bci, EntryBci),
                            .tier = tier,
                            .isInlined = frame.caller != 0});
        id = frame.caller;
    }
    std::ranges::reverse(m_frames);
}

LocatedCode CodeLocator::inNmethod(const Nmethod& nmethod, std::uint64_t address)
{
    Spot spot{.compilation = nmethod.compilation, .where = Where::Compiled};
    if (nmethod.compilation != CompilationId::None) {
        spot.address = address;
        spot.where = whereOf(m_log.compilation(nmethod.compilation).compiler);
    }
    // The JVM compiles a wrapper for each native method, and those of method handles only jump to their target.
    const bool isLoggedAsWrapper = nmethod.compilation != CompilationId::None
                                   && m_log.compilation(nmethod.compilation).kind == CompileKind::NativeWrapper;
    if (isLoggedAsWrapper || (nmethod.code && nmethod.code->tier == 0)) {
        const SampledMethodId wrapped = compiledMethodOf(nmethod);
        const MethodName& name = m_builder.contents().methods[toIndex(wrapped)].name;
        if (name.holder == "java.lang.invoke.MethodHandle")
            return {{.stub = m_builder.label(javaClassName(name.holder) + '.' + name.name), .where = Where::Dispatch}};
        spot.where = Where::Native;
    }
    m_frames.clear();
    using enum DecodedPositions::Placement;
    const AgentPosition* noted = nextPositionOf(nmethod, address);
    const bool isOnNote = noted && noted->end == address - nmethod.code->address + 1;
    const bool needsDecoding = !isOnNote && nmethod.isWorthDecoding;
    const auto placement = needsDecoding ? m_decoded.placementAt(nmethod.compilation, address) : AsNoted;
    if (noted && placement == AsNoted)
        addNotedFrames(*noted, spot.where);
    if (m_frames.empty() && nmethod.compilation != CompilationId::None)
        m_decoded.addFramesAt(nmethod.compilation, address, m_frames);
    spot.isCallOverhead = placement == BeforeReturn || (m_frames.size() == 1 && m_frames.front().bci == EntryBci);
    if (m_frames.empty())
        m_frames.push_back({.method = compiledMethodOf(nmethod), .tier = spot.where});
    return {spot, m_frames};
}

LocatedCode CodeLocator::inStub(const AgentStub& stub)
{
    if (stub.name == "Interpreter")
        return {{.where = Where::Interpreter}};
    const bool isDispatch = stub.name == "vtable stub" || stub.name == "itable stub";
    return {{.stub = m_builder.label(stub.name), .where = isDispatch ? Where::Dispatch : Where::Stubs}};
}

std::optional<LocatedCode> CodeLocator::locate(std::uint64_t address, Millis time)
{
    if (const Nmethod* nmethod = nmethodAround(address, time))
        return inNmethod(*nmethod, address);
    const auto agentTime =
        time == AnyTime ? UINT64_MAX : static_cast<AgentTime>(m_log.vm().startTime + time + 1) * 1000;
    if (const AgentStub* stub = m_stubs ? m_stubs->stubAround(address, agentTime) : nullptr)
        return inStub(*stub);
    return std::nullopt;
}

} // namespace jitlens
