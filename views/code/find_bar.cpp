#include "views/code/find_bar.h"

#include "views/common/theme.h"
#include "views/common/widgets.h"

#include <QAction>
#include <QBoxLayout>
#include <QKeyEvent>
#include <QLineEdit>
#include <QToolButton>

#include <algorithm>

namespace jitlens {

FindBar::FindBar(CodePanes& panes)
    : m_panes(panes)
    , m_view(&panes.bytecode())
    , m_text(new QLineEdit)
    , m_count(plainLabel({}, true))
{
    setObjectName("findBar");
    m_text->setMaximumWidth(320);
    m_count->setObjectName("findCount");
    const auto button = [this](std::string_view shape, const QString& text, void (FindBar::*slot)()) {
        auto* action = new QAction(glyphIcon(shape), text, this);
        connect(action, &QAction::triggered, this, slot);
        return toolButton(action);
    };
    auto* layout = new QHBoxLayout(this);
    layout->setContentsMargins(8, 4, 8, 4);
    layout->addWidget(m_text, 1);
    layout->addWidget(button(Glyph::Up, tr("Previous (Shift+Enter)"), &FindBar::findPrevious));
    layout->addWidget(button(Glyph::Down, tr("Next (Enter)"), &FindBar::findNext));
    layout->addWidget(m_count, 1);
    layout->addWidget(button(Glyph::Close, tr("Close (Esc)"), &FindBar::dismiss));
    hide();

    connect(m_text, &QLineEdit::textChanged, this, [this] { find(0); });
    for (const auto* view : panes.findChildren<LinkedView*>()) {
        connect(view, &LinkedView::rowPicked, this, [this] {
            if (!isHidden())
                updateCount();
        });
    }
}

void FindBar::open()
{
    show();
    m_text->setFocus();
    m_text->selectAll();
    find(0);
}

void FindBar::keyPressEvent(QKeyEvent* event)
{
    if (event->key() == Qt::Key_Escape)
        dismiss();
    else if (event->key() == Qt::Key_Return || event->key() == Qt::Key_Enter)
        find(event->modifiers() & Qt::ShiftModifier ? -1 : 1);
    else
        QFrame::keyPressEvent(event);
}

void FindBar::find(int direction)
{
    show();
    m_view->setHighlight({});
    m_view = &m_panes.activeView();
    m_text->setPlaceholderText(tr("Find in the %1").arg(m_view->accessibleName().toLower()));
    m_view->setHighlight(m_text->text());
    const auto matches = updateCount();
    if (matches.empty())
        return;
    const auto next =
        std::lower_bound(matches.begin(), matches.end(), m_view->currentIndex().row() + std::max(direction, 0));
    const auto position = next - matches.begin() + std::min(direction, 0) + std::ssize(matches);
    m_view->selectRow(matches[position % std::ssize(matches)]);
}

std::vector<int> FindBar::updateCount()
{
    const QAbstractItemModel& model = *m_view->model();
    std::vector<int> matches;
    for (int i = 0; i < model.rowCount() && !m_text->text().isEmpty(); ++i) {
        if (model.index(i, 0).data().toString().contains(m_text->text(), Qt::CaseInsensitive))
            matches.push_back(i);
    }
    const auto current = std::ranges::find(matches, m_view->currentIndex().row());
    auto count = current != matches.end() ? tr("%1 of %2").arg(current - matches.begin() + 1).arg(matches.size())
                                          : tr("%1 found").arg(matches.size());
    if (const auto unsearched = m_view->unsearched(); !unsearched.isEmpty())
        count += "; " + unsearched;
    m_count->setText(m_text->text().isEmpty() ? QString() : count);
    return matches;
}

void FindBar::dismiss()
{
    hide();
    m_view->setHighlight({});
    m_view->setFocus();
}

} // namespace jitlens
