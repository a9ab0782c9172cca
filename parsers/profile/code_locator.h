#pragma once

#include "model/base/hash_mix.h"
#include "parsers/assembly/agent_code_reader.h"
#include "parsers/profile/decoded_positions.h"
#include "parsers/profile/profile_builder.h"

#include <tsl/robin_map.h>

namespace jitlens {

// What ran at a program counter.
struct LocatedCode
{
    // But for its stack.
    Spot spot;
    // Outermost first. Empty in a stub; only the compiled method where the run has no positions.
    std::span<const StackFrame> frames;
};

// Finds program counters in the agent's code and stubs, and in the log's nmethods where those lack them.
class CodeLocator
{
public:
    // For an address that only one nmethod ever had.
    static constexpr Millis AnyTime = -(Millis{1} << 40);

    // The assemblies give positions where the agent has none.
    CodeLocator(const AssemblyBuilder& assemblies, const AgentCodeReader& agentCode, ProfileBuilder& builder);

    // Nothing outside the code cache. The frames last until the next call.
    std::optional<LocatedCode> locate(std::uint64_t address, Millis time);
    // Several nmethods stood there, one after another.
    bool wasUsedAgain(std::uint64_t address) const;
    SampledMethodId methodOf(MethodKey key);

private:
    struct Nmethod
    {
        std::uint64_t start = 0;
        std::uint64_t end = 0;
        std::uint64_t reach = 0; // the highest end of this one and those before it
        Millis installed = NoTime;
        CompilationId compilation = CompilationId::None;
        const AgentCode* code = nullptr;
        // Decoding places its samples better, and would take seconds for all code.
        bool isWorthDecoding = false;
    };

    // A key is an address, whose low bits are all alike.
    struct MixedKeyHash
    {
        std::size_t operator()(MethodKey key) const { return hashOf(key); }
    };

    void listNmethods(const AgentCodeReader& agentCode);
    void chooseCodeToDecode();
    Millis clockTime(AgentTime time) const;
    const Nmethod* nmethodAround(std::uint64_t address, Millis time) const;
    const std::vector<AgentPosition>& positionsOf(const AgentCode& code);
    SampledMethodId compiledMethodOf(const Nmethod& nmethod);
    const AgentPosition* nextPositionOf(const Nmethod& nmethod, std::uint64_t address);
    void addNotedFrames(const AgentPosition& position, Where tier);
    LocatedCode inNmethod(const Nmethod& nmethod, std::uint64_t address);
    LocatedCode inStub(const AgentStub& stub);

    const JitLog& m_log;
    const AgentFile* m_file;
    const CodeMap* m_stubs;
    ProfileBuilder& m_builder;
    std::vector<Nmethod> m_nmethods;     // by start
    std::vector<std::uint64_t> m_starts; // theirs, close together for searching
    tsl::robin_map<MethodKey, SampledMethodId, MixedKeyHash> m_methods;
    std::unordered_map<MethodId, SampledMethodId> m_loggedMethods;
    std::vector<std::optional<std::vector<AgentPosition>>> m_positions; // by the file's code
    DecodedPositions m_decoded;
    std::vector<StackFrame> m_frames;
};

} // namespace jitlens
