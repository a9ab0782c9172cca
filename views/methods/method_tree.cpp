#include "views/methods/method_tree.h"

#include "model/analysis/compilation_text.h"
#include "model/log/guest_names.h"
#include "model/log/synthetic_names.h"
#include "model/queries/heat_query.h"
#include "model/text/wording.h"
#include "views/places/place_menu.h"

#include <algorithm>
#include <utility>

namespace jitlens {
namespace {

constexpr int NotAsked = -1;
constexpr int NoClassFile = -2;

std::vector<TextRun> memberRuns(const MethodName& name, Ink ink)
{
    if (const auto words = name.inSourceWords(); !words.empty() && !isPlumbingOnly(name))
        return {{printable(words), ink}};
    return {{printable(name.name), ink}, {printable('(' + javaParameters(name.descriptor) + ')'), Ink::Dim}};
}

// Eliding "lambda at Mod.java:20" would cut off the line, and the class above it tells the file.
std::vector<TextRun> shortLambdaRuns(const MethodName& name)
{
    const auto words = name.inSourceWords();
    const auto at = words.find(" at ");
    if (at == std::string::npos)
        return {};
    return {{printable(words.substr(0, at) + ", line " + words.substr(words.rfind(':') + 1))}};
}

Ink inkOfCompiler(Compiler compiler)
{
    if (compiler == Compiler::None)
        return Ink::Dim;
    return traitsOf(compiler).isOptimising ? Ink::Accent : Ink::Amber;
}

std::vector<TextRun> badgesOf(const JitLog& log, const MethodHistory& history)
{
    std::vector<TextRun> badges;
    if (history.deoptimisations > 0)
        badges.push_back({counted(history.deoptimisations, "deopt"), Ink::Violet, true});
    if (history.isOutdoneByCopy) {
        const Compilation& caller = log.compilation(bestFrame(log, log.compilation(*history.best).method)->compilation);
        badges.push_back({"in " + std::string(compilerLabel(caller)), inkOfCompiler(caller.compiler), true});
    } else if (history.best) {
        const Compilation& best = log.compilation(*history.best);
        badges.push_back({std::string(compilerLabel(best)), inkOfCompiler(best.compiler), true});
    } else if (history.wasSampled && history.inlinedCopies == 0) {
        badges.push_back({history.wasSampledInlined ? "inlined" : "sampled", Ink::Dim, true});
    } else {
        badges.push_back({history.inlinedCopies > 0 ? "inlined" : "no code", Ink::Dim, true});
    }
    return badges;
}

std::string offerText(int outcome)
{
    if (outcome == NotAsked)
        return "Show uncompiled methods";
    if (outcome == NoClassFile)
        return "No class file lists the others";
    return outcome == 0 ? "No other methods" : "Never compiled:";
}

} // namespace

MethodTree::MethodTree()
{
    setObjectName("methodTree");
    setAccessibleName(tr("Methods"));
    connect(this, &NodeView::nodePicked, this, &MethodTree::pick);
    const auto takeOffer = [this](const QModelIndex& index) {
        const int node = nodes().nodeAt(index);
        if (m_nodes[node].kind == Node::Kind::Offer && m_nodes[node].number == NotAsked)
            addUncompiled(node);
    };
    connect(this, &QTreeView::clicked, this, takeOffer);
    connect(this, &QTreeView::activated, this, takeOffer);
    connect(this, &NodeView::nodeActivated, this, &MethodTree::pick);
    offerEditorKey(*this, [this] { return placeInWindow(*this, locationAt(nodes().nodeAt(currentIndex()))); });
}

void MethodTree::showMethods(const SharedRun& run, std::vector<const MethodIndex::Entry*> entries, bool isFiltered)
{
    nodes().setNodes({}, {});
    m_run = run;
    m_nodes.clear();
    m_uncompiled.clear();
    m_heat = MethodHeat(run, entries, m_sampled);
    if (m_isSortedByHeat) {
        entries = m_heat.hottestFirst(std::move(entries));
        m_sampled = m_heat.hottestFirst(std::move(m_sampled));
    }
    std::vector<int> parents;
    const auto add = [&](Node node, int parent) {
        m_nodes.push_back(node);
        parents.push_back(parent);
        return static_cast<int>(m_nodes.size()) - 1;
    };
    bool hasAddedSampled = m_sampled.empty();
    const auto addSampled = [&] {
        if (std::exchange(hasAddedSampled, true))
            return;
        const int group =
            add({Node::Kind::SampledGroup, nullptr, static_cast<int>(m_sampled.size())}, NodeModel::NoNode);
        for (int i = 0; i < std::ssize(m_sampled); ++i)
            add({Node::Kind::Sampled, nullptr, i}, group);
    };

    int package = NodeModel::NoNode;
    int classCount = 0;
    for (auto entry = entries.begin(); entry != entries.end(); ++classCount) {
        const auto holder = (*entry)->className;
        if (m_isSortedByHeat && m_heat.ofUncompiled() > m_heat.ofPackage(packageOf(holder)))
            addSampled();
        if (package == NodeModel::NoNode || packageOf(m_nodes[package].entry->className) != packageOf(holder))
            package = add({Node::Kind::Package, *entry}, NodeModel::NoNode);
        const int owner = add({Node::Kind::Class, *entry}, package);
        for (; entry != entries.end() && (*entry)->className == holder; ++entry) {
            add({Node::Kind::Method, *entry}, owner);
            ++m_nodes[owner].number;
            ++m_nodes[package].number;
        }
        const MethodName first = methodOf(m_nodes[owner]);
        if (!isFiltered && !isGeneratedClass(first.holder) && !isGuestFile(first.holder) && !isUnnamedCaller(first))
            add({Node::Kind::Offer, m_nodes[owner].entry, NotAsked}, owner);
    }
    addSampled();
    nodes().setNodes(std::move(parents), [this](int node) { return cellWithHeat(m_nodes[node]); });

    constexpr int mostRowsToUnfold = 1000;
    if (isFiltered && std::ssize(entries) <= mostRowsToUnfold)
        expandAll();
    else if (isFiltered && classCount <= mostRowsToUnfold)
        expandToDepth(0);
}

void MethodTree::reveal(const MethodName& method)
{
    const auto id = m_run ? m_run->log().findMethod(method) : std::nullopt;
    const auto found = std::ranges::find_if(m_nodes, [&](const Node& node) {
        if (node.kind == Node::Kind::Method)
            return node.entry->method == id;
        if (node.kind == Node::Kind::Sampled && m_sampled[node.number].descriptor.empty())
            return m_sampled[node.number] == MethodName{method.holder, method.name, {}};
        return node.kind >= Node::Kind::Uncompiled && methodOf(node) == method;
    });
    showNode(found == m_nodes.end() ? NodeModel::NoNode : static_cast<int>(found - m_nodes.begin()));
}

std::string MethodTree::keyOf(int node) const
{
    if (node == NodeModel::NoNode)
        return {};
    const Node::Kind kind = m_nodes[node].kind;
    if (kind == Node::Kind::SampledGroup)
        return "*";
    const auto name = methodOf(m_nodes[node]);
    if (kind == Node::Kind::Package)
        return std::string(packageOf(name.holder)) + ".*";
    if (kind == Node::Kind::Class)
        return std::string(m_nodes[node].entry->className);
    return kind == Node::Kind::Offer ? name.holder + "::*" : name.exact();
}

MethodTree::Place MethodTree::place() const
{
    Place place{.current = keyOf(nodes().nodeAt(currentIndex())), .top = keyOf(nodes().nodeAt(indexAt({0, 0})))};
    for (int node = 0; node < std::ssize(m_nodes); ++node) {
        const Node::Kind kind = m_nodes[node].kind;
        if (kind <= Node::Kind::Class)
            (isExpanded(nodes().indexOf(node)) ? place.unfolded : place.folded).insert(keyOf(node));
        else if (kind == Node::Kind::Offer && m_nodes[node].number != NotAsked)
            place.offersTaken.insert(keyOf(node));
    }
    return place;
}

void MethodTree::restore(const Place& place)
{
    // With a layout pending, folding a node costs nothing.
    scheduleDelayedItemsLayout();
    int current = NodeModel::NoNode;
    int top = NodeModel::NoNode;
    // Taking an offer adds nodes, which this loop then reaches too.
    for (int node = 0; node < std::ssize(m_nodes); ++node) {
        const auto key = keyOf(node);
        if (m_nodes[node].kind == Node::Kind::Offer && place.offersTaken.contains(key))
            addUncompiled(node);
        else if (m_nodes[node].kind <= Node::Kind::Class
                 && (place.unfolded.contains(key) || place.folded.contains(key)))
            setExpanded(nodes().indexOf(node), place.unfolded.contains(key));
        current = key == place.current ? node : current;
        top = key == place.top ? node : top;
    }
    setAutoScroll(false);
    setCurrentIndex(nodes().indexOf(current));
    setAutoScroll(true);
    scrollTo(nodes().indexOf(top), PositionAtTop);
}

MethodName MethodTree::methodOf(const Node& node) const
{
    if (node.kind == Node::Kind::Sampled)
        return m_sampled[node.number];
    return node.kind == Node::Kind::Uncompiled ? m_uncompiled[node.number] : m_run->log().name(node.entry->method);
}

Cell MethodTree::cellOf(const Node& node) const
{
    const auto name = methodOf(node);
    const std::vector<TextRun> count{{grouped(node.number), Ink::Dim}};
    switch (node.kind) {
    case Node::Kind::Package: {
        const auto package = packageOf(name.holder);
        const Owner owner = node.entry->owner;
        return {.runs = {{package.empty() ? "(default package)" : printable(package),
                          owner == Owner::Jdk ? Ink::Dim : Ink::Text, owner == Owner::App}},
                .badges = count};
    }
    case Node::Kind::Class:
        return {.runs = {{printable(withoutPackage(node.entry->className))}},
                .badges = count,
                .tooltip = std::string(node.entry->className)};
    case Node::Kind::Method:
        return {.runs = memberRuns(name, Ink::Text),
                .badges = badgesOf(m_run->log(), node.entry->history),
                .tooltip = name.inSourceWords().empty() || node.entry->isPlumbing ? name.exact() : name.brief(),
                .shortRuns = shortLambdaRuns(name)};
    case Node::Kind::Offer:
        return {.runs = {{offerText(node.number), node.number == NotAsked ? Ink::Accent : Ink::Dim}}};
    default:
        return {.runs = memberRuns(name, Ink::Dim), .tooltip = name.exact()};
    }
}

Cell MethodTree::cellWithHeat(const Node& node) const
{
    if (node.kind == Node::Kind::SampledGroup) {
        Cell group{.runs = {{m_run->counts() ? "Ran, not compiled" : "Sampled, not compiled"}},
                   .badges = {{grouped(node.number), Ink::Dim}}};
        m_heat.addSum(group, m_heat.ofUncompiled());
        return group;
    }
    Cell cell = cellOf(node);
    const auto name = methodOf(node);
    if (node.kind == Node::Kind::Sampled)
        cell.runs = {{printable(m_run->log().named(name).java())}};
    if (node.kind == Node::Kind::Package)
        m_heat.addSum(cell, m_heat.ofPackage(packageOf(name.holder)));
    else if (node.kind == Node::Kind::Class)
        m_heat.addSum(cell, m_heat.ofClass(node.entry->className));
    else if (node.kind != Node::Kind::Offer)
        m_heat.addMethod(cell, name);
    return cell;
}

void MethodTree::pick(int node)
{
    if (m_nodes[node].kind == Node::Kind::Sampled)
        emit methodPicked(withDescriptor(*m_run, methodOf(m_nodes[node])));
    if (m_nodes[node].kind == Node::Kind::Method || m_nodes[node].kind == Node::Kind::Uncompiled)
        emit methodPicked(methodOf(m_nodes[node]));
}

void MethodTree::addUncompiled(int offer)
{
    const JitLog& log = m_run->log();
    const StringId holder = log.method(m_nodes[offer].entry->method).holder;
    const std::string className(log.text(holder));
    std::set<MethodName> names;
    const auto& candidates = m_run->classes().find(className);
    const auto readable = std::ranges::find_if(candidates, [](const auto& each) { return each.file != nullptr; });
    if (readable != candidates.end()) {
        for (const ClassMethod& method : readable->file->methods)
            names.insert({className, method.name, method.descriptor});
    }
    for (const MethodId method : log.methodsOfClass(holder)) {
        if (historyOf(log, method).isListed())
            names.erase(log.name(method));
        else
            names.insert(log.name(method));
    }

    m_nodes[offer].number =
        names.empty() && readable == candidates.end() ? NoClassFile : static_cast<int>(names.size());
    for (const MethodName& name : names) {
        m_nodes.push_back({Node::Kind::Uncompiled, nullptr, static_cast<int>(m_uncompiled.size())});
        m_uncompiled.push_back(log.named(name));
    }
    nodes().addChildren(nodes().nodeAt(nodes().indexOf(offer).parent()), static_cast<int>(names.size()));
    viewport()->update();
}

} // namespace jitlens
