#pragma once

#include "model/assembly/code_positions.h"
#include "model/listing/heat_column.h"

#include <QTreeView>

namespace jitlens {

// What the source, the bytecode and the assembly share: rows that can be marked as counterparts of another pane's.
class LinkedView : public QTreeView
{
    Q_OBJECT

public:
    enum class Trigger : std::uint8_t { Selection, Hover };

    LinkedView();

    // One for each row, or none at all. A reset of the model clears them.
    void setMarks(Trigger trigger, std::vector<LinkStrength> marks);
    LinkStrength markOf(Trigger trigger, int row) const;
    const std::vector<LinkStrength>& marks(Trigger trigger) const { return m_marks[toIndex(trigger)]; }

    bool isInSight(int row) const;
    // The row stays in sight through changes of size, until the view is scrolled.
    void reveal(int row);
    // As a user would.
    void selectRow(int row);
    // Moves the keyboard's place without picking the row.
    void placeCursor(int row);

    const QString& highlight() const { return m_highlight; }
    void setHighlight(const QString& text);
    // What Find cannot see, as the end of a sentence.
    virtual QString unsearched() const { return {}; }
    virtual void copySelection() const;

    const HeatColumn& heat() const { return m_heat; }
    // 0 without samples.
    int heatWidth() const;
    // Names the shown compilation in what is said of a row's heat: "#12".
    void setHeatCompilation(std::string name) { m_heatCompilation = std::move(name); }
    std::vector<std::string> heatSentencesOf(int row) const;

    // With the heat gutter.
    void paintBackground(QPainter& painter, const QStyleOptionViewItem& option, int row) const;

    void reset() override;

signals:
    void rowPicked(int row);
    // -1 when the mouse leaves.
    void rowHovered(int row);
    void selectionMarked();

protected:
    std::vector<int> selectedRows() const;
    // When the rows change.
    virtual HeatColumn heatOfRows() const { return {}; }
    // When the rows, the font or the width change.
    virtual void measure() = 0;
    // Enter or a double click.
    virtual void activateCurrent() = 0;

    int verticalOffset() const override;
    void keyPressEvent(QKeyEvent* event) override;
    void mousePressEvent(QMouseEvent* event) override;
    void mouseReleaseEvent(QMouseEvent* event) override;
    void mouseDoubleClickEvent(QMouseEvent* event) override;
    bool viewportEvent(QEvent* event) override;
    void resizeEvent(QResizeEvent* event) override;
    void changeEvent(QEvent* event) override;
    void currentChanged(const QModelIndex& current, const QModelIndex& previous) override;

private:
    std::array<std::vector<LinkStrength>, 2> m_marks;
    HeatColumn m_heat;
    std::string m_heatCompilation;
    QString m_highlight;
    QPersistentModelIndex m_dragStart;
    int m_hovered = -1;
    int m_revealed = -1;
    int m_scrolledToReveal = 0;
    bool m_isPlacingCursor = false;
};

} // namespace jitlens
