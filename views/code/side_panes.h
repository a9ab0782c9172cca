#pragma once

#include "views/common/navigation.h"
#include "views/common/node_view.h"
#include "views/common/session.h"

// The trees below the bytecode.
namespace jitlens {

// A pane that fills itself only when it is in sight.
class SidePane : public NodeView
{
    Q_OBJECT

public:
    // A null listing empties the pane.
    void setListing(const Session& session, std::shared_ptr<const Listing> listing);

protected:
    virtual void fill(const Session& session, const Listing& listing) = 0;
    void showEvent(QShowEvent* event) override;

private:
    void fillIfStale();

    Session m_session;
    std::shared_ptr<const Listing> m_listing;
    bool m_isStale = false;
};

// Every call of the listing, nested as it was inlined.
class InlineTreePane : public SidePane
{
    Q_OBJECT

public:
    InlineTreePane();

signals:
    void sitePicked(jitlens::FrameId frame, int bci);

protected:
    void fill(const Session& session, const Listing& listing) override;

private:
    std::vector<EventView> m_calls;
};

// Each place where the listing's method was inlined or refused.
class InlinedIntoPane : public SidePane
{
    Q_OBJECT

public:
    explicit InlinedIntoPane(Navigation& navigation);

protected:
    void fill(const Session& session, const Listing& listing) override;

private:
    const JitLog* m_log = nullptr;
    std::vector<EventView> m_verdicts;
};

// The compilation's raw tags.
class JournalPane : public SidePane
{
    Q_OBJECT

public:
    JournalPane();

protected:
    void fill(const Session& session, const Listing& listing) override;

private:
    Journal m_journal;
};

} // namespace jitlens
