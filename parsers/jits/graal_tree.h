#pragma once

#include "parsers/jits/graal_names.h"

#include <nlohmann/json.hpp>

namespace jitlens {

// A position's keys are its frames, in their order.
using GraalJson = nlohmann::ordered_json;

// One line of the optimization log, without the optimisations that no annotation shows. Throws GraalJson::exception.
GraalJson parseGraalRecord(std::string_view line);

// One compilation's decisions, from its record.
class GraalTree
{
public:
    GraalTree(CompilationId id, LogEditor& editor, MethodBodies& bodies, GraalNames& names);

    // Throws GraalJson::exception.
    void read(const GraalJson& record);
    // Nothing if it has no optimisation that would need one.
    std::optional<bool> lacksPositions() const { return m_lacksPositions; }
    // Hands the tree to the editor.
    void finish() &&;

private:
    struct Caller
    {
        FrameId frame{};
        std::vector<std::string> path; // Graal's names, the outermost first
    };

    void readCalls(const GraalJson& parent, Caller& caller, const GraalJson* receivers);
    void readCall(const GraalJson& call, Caller& caller, const GraalJson* receivers);
    ProfileId addProfile(const GraalJson& receivers, const std::string& target);
    void readOptimisations(const GraalJson& phase);
    std::optional<InlinedSite> siteOf(const GraalJson& position) const;
    const MethodBody* bodyOf(FrameId frame);
    void addAllocation(InlinedSite site);

    CompilationId m_id;
    LogEditor* m_editor;
    MethodBodies* m_bodies;
    GraalNames* m_names;
    InlineTree m_tree;
    std::string m_root;
    std::map<std::tuple<FrameId, int, std::string>, FrameId> m_callees;
    // A position names each method once, so it cannot tell their frames apart.
    std::set<std::string> m_recursive;
    // Whether no copy of it is materialised anywhere.
    std::map<InlinedSite, bool> m_virtualised;
    std::map<std::pair<InlinedSite, std::string>, int> m_loops; // the largest factor
    std::uint32_t m_unplaced = 0;
    std::optional<bool> m_lacksPositions;
    bool m_isWhole = true;
};

} // namespace jitlens
