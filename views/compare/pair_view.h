#pragma once

#include "model/compare/paired_listing.h"
#include "views/code/painted_rows.h"

namespace jitlens {

// Two annotated listings in one view, so that their rows stay level.
class PairView : public PaintedRows
{
    Q_OBJECT

public:
    PairView();

    void setPair(PairedListing pair);
    const PairedListing& pair() const { return m_pair; }
    void select(const Both<std::optional<int>>& bcis);
    // The next marked row down (1) or up (-1), round the end.
    void selectDifference(int step);

signals:
    void rowActivated(const jitlens::PairedRow& row);

protected:
    void measure() override;
    void activateCurrent() override;
    QString textOf(int row) const override;
    std::string tooltipOf(int row) const override;
    int placeRow(QPainter* painter, int row, const QRect& rect) const override;

private:
    int placeSide(QPainter* painter, const std::optional<ListingRow>& row, const QRect& rect) const;

    PairedListing m_pair;
    CodeMetrics m_metrics;
    int m_middleWidth = 0;
};

} // namespace jitlens
