#pragma once

#include "model/run/run.h"
#include "views/common/navigation.h"
#include "views/common/node_view.h"
#include "views/methods/method_heat.h"

namespace jitlens {

// Packages, classes and methods, with the tier that each method reached.
class MethodTree : public NodeView
{
    Q_OBJECT

public:
    // What the user has done to the tree, by names, which outlast its nodes.
    struct Place
    {
        std::set<std::string> unfolded;
        std::set<std::string> folded;
        std::set<std::string> offersTaken;
        std::string current;
        std::string top;
    };

    MethodTree();

    // Both take effect with the next showMethods.
    void setSortedByHeat(bool isSorted) { m_isSortedByHeat = isSorted; }
    // Those that only the profile knows. They get a group of their own.
    void setSampledMethods(std::vector<MethodName> methods) { m_sampled = std::move(methods); }
    void showMethods(const SharedRun& run, std::vector<const MethodIndex::Entry*> entries, bool isFiltered);
    // Selects the method if the tree has it, else nothing.
    void reveal(const MethodName& method);

    Place place() const;
    void restore(const Place& place);

signals:
    void methodPicked(const jitlens::MethodName& method);
    // The user says whether the matching classes are the application's.
    void ownerCorrected(const QString& pattern, bool isApp);

protected:
    void contextMenuEvent(QContextMenuEvent* event) override;

private:
    struct Node
    {
        enum class Kind : std::uint8_t { SampledGroup, Package, Class, Method, Offer, Uncompiled, Sampled };

        Kind kind{};
        const MethodIndex::Entry* entry = nullptr; // the first one under a package or class
        // Methods under a package or class; an index into m_uncompiled or m_sampled; or what came of an Offer.
        int number = 0;
    };

    Cell cellOf(const Node& node) const;
    Cell cellWithHeat(const Node& node) const;
    MethodName methodOf(const Node& node) const;
    std::string keyOf(int node) const;
    // Nothing unless the node is a method.
    std::optional<Location> locationAt(int node) const;
    void pick(int node);
    void addUncompiled(int offer);

    SharedRun m_run;
    std::vector<Node> m_nodes;
    std::vector<MethodName> m_uncompiled;
    std::vector<MethodName> m_sampled;
    MethodHeat m_heat;
    bool m_isSortedByHeat = false;
};

} // namespace jitlens
