#pragma once

#include <QWidget>

#include <array>

namespace jitlens {

class LowerPanes;
class ShownPanes;

// Places the Code page's panes. Source, bytecode and assembly stand in a row, above the lower panes. Where three
// columns would be too narrow to read, the four form a square.
class PaneLayout : public QWidget
{
    Q_OBJECT

public:
    // The frames are in the order of ShownPanes::Pane.
    PaneLayout(const ShownPanes& shown, const std::array<QWidget*, 3>& frames, LowerPanes* lower);

    void setCharWidth(int width);

protected:
    void resizeEvent(QResizeEvent* event) override;

private:
    // Empty holders, one for each pane. They stay in their splitters, which so keep the user's sizes.
    using Holders = std::array<QWidget*, 4>;

    void arrange();

    const ShownPanes& m_shown;
    LowerPanes* m_lower;
    std::array<QWidget*, 4> m_panes;
    Holders m_inRow;
    Holders m_inSquare;
    QWidget* m_row = nullptr;
    QWidget* m_square = nullptr;
    int m_charWidth = 0;
};

} // namespace jitlens
