#pragma once

#include "model/listing/call_tree.h"
#include "model/queries/heat_query.h"
#include "model/queries/place_query.h"
#include "views/common/navigation.h"
#include "views/common/node_view.h"

// The trees below the bytecode.
namespace jitlens {

// A pane that fills itself only when it is in sight.
class SidePane : public NodeView
{
    Q_OBJECT

public:
    // A null listing empties the pane.
    void setListing(const SharedRun& run, SampledListing sampled);
    std::optional<PlaceInSource> currentPlace() const;

protected:
    const Run& run() const { return *m_run; }
    // Null in a run without samples.
    const ListingHeat* heat() const { return m_sampled.heat.get(); }
    virtual void fill(const Listing& listing) = 0;
    // The call that a row tells of; null if it tells of none.
    virtual const EventView* callAt(int /*node*/) const { return nullptr; }
    void showEvent(QShowEvent* event) override;

private:
    void fillIfStale();

    SharedRun m_run;
    SampledListing m_sampled;
    bool m_isStale = false;
};

// Every call of the listing, nested as it was inlined.
class InlineTreePane : public SidePane
{
    Q_OBJECT

public:
    InlineTreePane();

    // Of the listing's compilation; empty while they are not known.
    void setNativeBytes(const std::vector<int>& byFrame);

signals:
    void sitePicked(jitlens::FrameId frame, int bci);

protected:
    void fill(const Listing& listing) override;
    const EventView* callAt(int node) const override { return &m_tree->calls()[node]; }

private:
    void addHeat(Cell& cell, int node) const;

    std::optional<CallTree> m_tree;
    HeatColumn m_heat;              // by call
    std::vector<int> m_nativeBytes; // by frame
};

// Each place where the listing's method was inlined or refused.
class InlinedIntoPane : public SidePane
{
    Q_OBJECT

public:
    explicit InlinedIntoPane(Navigation& navigation);

protected:
    void fill(const Listing& listing) override;
    const EventView* callAt(int node) const override { return &m_verdicts[node]; }

private:
    std::vector<EventView> m_verdicts;
};

// The compilation's raw tags.
class JournalPane : public SidePane
{
    Q_OBJECT

public:
    JournalPane();

protected:
    void fill(const Listing& listing) override;

private:
    Journal m_journal;
};

} // namespace jitlens
