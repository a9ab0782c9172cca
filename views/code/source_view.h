#pragma once

#include "model/source/source_listing.h"
#include "views/code/painted_rows.h"

namespace jitlens {

// A source file, with one frame's annotations under the lines of its method.
class SourceView : public PaintedRows
{
    Q_OBJECT

public:
    SourceView();

    const SourceListing& source() const { return m_source; }
    void setSource(SourceListing source, std::shared_ptr<const ListingHeat> heat = {});
    // Its bcis are empty for a line with no code of this method.
    CodeSpot spotAt(int row) const;
    // -1 if the spot is not in this file.
    int rowOf(const CodeSpot& spot) const;

signals:
    void lineActivated(int line);
    void callerRequested();

protected:
    QString textOf(int row) const override;
    std::string tooltipOf(int /*row*/) const override { return {}; }
    int placeRow(QPainter* painter, int row, const QRect& rect) const override;
    HeatColumn heatOfRows() const override { return heatColumn(m_listingHeat.get(), m_source); }
    void measure() override;
    void activateCurrent() override { emit lineActivated(currentIndex().row() + 1); }
    void keyPressEvent(QKeyEvent* event) override;

private:
    std::span<const Annotation> annotationsOf(int row) const;

    SourceListing m_source;
    std::shared_ptr<const ListingHeat> m_listingHeat;
    CodeMetrics m_metrics;
    int m_numberRight = 0;
};

} // namespace jitlens
