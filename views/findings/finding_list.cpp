#include "views/findings/finding_list.h"

#include "model/text/wording.h"
#include "views/common/text_run_layout.h"
#include "views/common/theme.h"
#include "views/export/findings_output.h"
#include "views/text/display_text.h"

#include <QPainter>
#include <QStringListModel>
#include <QStyledItemDelegate>

#include <algorithm>

namespace jitlens {
namespace {

constexpr int FindingPadding = 7;

class FindingDelegate : public QStyledItemDelegate
{
public:
    explicit FindingDelegate(FindingList* list)
        : QStyledItemDelegate(list)
        , m_list(*list)
    {
    }

    QSize sizeHint(const QStyleOptionViewItem& /*option*/, const QModelIndex& /*index*/) const override
    {
        return {0, m_list.rowHeight()};
    }

    void paint(QPainter* painter, const QStyleOptionViewItem& option, const QModelIndex& index) const override
    {
        const Finding& finding = m_list.findings()[index.row()];
        if (option.state & (QStyle::State_Selected | QStyle::State_MouseOver))
            painter->fillRect(option.rect, colorOf(Ink::Selection, option.state & QStyle::State_Selected ? 1 : 0.4));
        if (index.row() > 0)
            painter->fillRect(option.rect.left(), option.rect.top(), option.rect.width(), 1, colorOf(Ink::Border, 0.6));
        const int line = option.fontMetrics.height() + 2;
        const QRect room = option.rect.adjusted(2 * FindingPadding + line, FindingPadding, -FindingPadding, 0);
        const MarkLook& look = lookOf(finding.rule->mark);
        paintGlyph(*painter, QRectF(option.rect.left() + FindingPadding + 2, room.top() + 2, line - 4, line - 4),
                   look.path, colorOf(look.ink));
        const auto write = [&](int row, const std::vector<TextRun>& runs) {
            TextRunLayout(runs, option.font, room.width(), line, TextRunLayout::Overflow::Elide)
                .paint(*painter, room.topLeft() + QPoint(0, row * line));
        };
        const Cost cost = finding.cost.value_or(Cost());
        const auto share = shareText(std::max(cost.samples, cost.ownSamples), cost.base);
        write(0,
              {{share.empty() ? "" : share + "  ", finding.isNegligible ? Ink::Dim : look.ink, true},
               {printable(finding.wording.title), Ink::Text, true},
               {"   " + std::string(ownerText(finding.owner)) + (finding.owner == Owner::App ? "" : " · "), Ink::Dim},
               {printable(placeOf(finding)), Ink::Accent}});
        write(1, {{printable(finding.wording.evidence), Ink::Dim}});
    }

private:
    const FindingList& m_list;
};

} // namespace

FindingList::FindingList()
{
    setModel(new QStringListModel(this));
    setItemDelegate(new FindingDelegate(this));
    setUniformItemSizes(true);
    setEditTriggers(NoEditTriggers);
    setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    setAccessibleName(tr("Findings"));
    viewport()->setAttribute(Qt::WA_Hover);
    connect(this, &QListView::activated, this, [this](const QModelIndex& index) {
        if (const auto location = m_findings[index.row()].location)
            emit locationChosen(*location);
    });
}

void FindingList::setFindings(std::vector<Finding> findings)
{
    const auto key = [](const Finding& each) { return std::tie(each.rule, each.method, each.bci); };
    const auto same =
        std::ranges::find_if(findings, [&](const Finding& each) { return current() && key(each) == key(*current()); });
    const int row = same == findings.end() ? -1 : static_cast<int>(same - findings.begin());
    QStringList titles;
    for (const Finding& each : findings)
        titles += displayText(each.wording.title);
    m_findings = std::move(findings);
    static_cast<QStringListModel*>(model())->setStringList(titles);
    setCurrentIndex(model()->index(row, 0));
}

const Finding* FindingList::current() const
{
    return currentIndex().isValid() ? &m_findings[currentIndex().row()] : nullptr;
}

int FindingList::rowHeight() const
{
    return 2 * (fontMetrics().height() + 2 + FindingPadding);
}

void FindingList::currentChanged(const QModelIndex& current, const QModelIndex& previous)
{
    QListView::currentChanged(current, previous);
    emit findingSelected();
}

} // namespace jitlens
