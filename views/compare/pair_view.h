#pragma once

#include "model/compare/paired_listing.h"
#include "views/code/linked_view.h"

namespace jitlens {

class PairModel;
class PairDelegate;

// Two annotated listings in one view, so that their rows stay level.
class PairView : public LinkedView
{
    Q_OBJECT

public:
    PairView();

    void setPair(PairedListing pair);
    const PairedListing& pair() const;
    void select(const Both<std::optional<int>>& bcis);
    // The next marked row down (1) or up (-1), round the end.
    void selectDifference(int step);

signals:
    void rowActivated(const jitlens::PairedRow& row);

protected:
    void measure() override;
    void activateCurrent() override;

private:
    PairModel* m_model;
    PairDelegate* m_delegate;
};

} // namespace jitlens
