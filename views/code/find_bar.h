#pragma once

#include "views/code/code_panes.h"

class QLabel;
class QLineEdit;

namespace jitlens {

// Searches the rows that the active pane shows.
class FindBar : public QFrame
{
    Q_OBJECT

public:
    explicit FindBar(CodePanes& panes);

    void open();
    void findNext() { find(1); }
    void findPrevious() { find(-1); }

protected:
    void keyPressEvent(QKeyEvent* event) override;

private:
    // 0 stays on the current row if it matches.
    void find(int direction);
    std::vector<int> updateCount();
    void dismiss();

    CodePanes& m_panes;
    LinkedView* m_view;
    QLineEdit* m_text;
    QLabel* m_count;
};

} // namespace jitlens
