#pragma once

#include "views/code/bytecode_view.h"

class QLabel;
class QLineEdit;

namespace jitlens {

// Searches the instructions and annotations that the bytecode view shows.
class FindBar : public QFrame
{
    Q_OBJECT

public:
    explicit FindBar(BytecodeView& view);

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

    BytecodeView& m_view;
    QLineEdit* m_text;
    QLabel* m_count;
};

} // namespace jitlens
