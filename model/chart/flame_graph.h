#pragma once

#include "model/log/location.h"
#include "model/profile/profile.h"

namespace jitlens {

enum class FlameId : std::uint32_t { AllThreads = 0, None = UINT32_MAX };

// What a box stands for: a method, a stub or a kind of thread.
struct FlameName
{
    std::string brief; // "HashMap.get"
    std::string full;  // "java.util.HashMap.get"
    SampledMethodId method = SampledMethodId::None;
};

// All the frames of one method under one path of methods.
struct FlameNode
{
    std::int64_t samples = 0;
    FlameId parent = FlameId::None;
    // Its children follow each other, the widest first.
    std::uint32_t firstChild = 0;
    std::uint32_t childCount = 0;
    std::uint32_t name = 0;
    std::uint32_t depth = 0;
    // Its commonest tier, if that was seen in most of its samples. Otherwise what ran most beneath it.
    Where where = Where::Java;
    bool isTierSeen = false;
    bool isInlined = false;
};

struct FlameMatches
{
    std::vector<bool> byName;
    // A sample counts once, however many of its frames match.
    std::int64_t samples = 0;
    // The matches that are not under another, the widest first.
    std::vector<FlameId> outermost;
};

// A tree of stacks. Under the root stand the Java threads, and a box for each other kind of thread.
class FlameGraph
{
public:
    std::vector<FlameNode> nodes; // a parent precedes its children
    std::vector<FlameName> names;
    // Where a view starts: the Java threads, if they have samples.
    FlameId home = FlameId::AllThreads;
    // What shares are of.
    std::int64_t javaSamples = 0;
    // The colours in use.
    std::vector<Where> legend;
    std::function<std::vector<std::string>(FlameId)> describe;
    std::function<std::optional<Location>(FlameId)> locate;

    const FlameNode& node(FlameId id) const { return nodes[toIndex(id)]; }
    const FlameName& nameOf(FlameId id) const { return names[node(id).name]; }
    std::span<const FlameNode> childrenOf(FlameId id) const;
    FlameId idOf(const FlameNode& node) const { return toId<FlameId>(&node - nodes.data()); }
    // Those that are in none of its children.
    std::int64_t ownSamples(FlameId id) const;
    // From the root to the node.
    std::vector<FlameId> pathTo(FlameId id) const;
    // As far along another graph's path as this one goes.
    FlameId nearestTo(const FlameGraph& other, FlameId id) const;
    // The boxes of the Java threads whose full name holds each word, in any case.
    FlameMatches search(const std::string& words) const;
};

} // namespace jitlens
