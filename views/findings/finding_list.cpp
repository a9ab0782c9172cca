#include "views/findings/finding_list.h"

#include "model/findings/ranking.h"
#include "model/log/jvm_options.h"
#include "model/text/wording.h"
#include "views/common/text_run_layout.h"
#include "views/common/theme.h"
#include "views/export/findings_output.h"
#include "views/findings/hidden_findings.h"
#include "views/places/place_menu.h"
#include "views/text/display_text.h"

#include <QClipboard>
#include <QGuiApplication>
#include <QKeyEvent>
#include <QMenu>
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

    QSize sizeHint(const QStyleOptionViewItem& /*option*/, const QModelIndex& index) const override
    {
        return {0, headingHeight(m_list.findings()[index.row()]) + m_list.rowHeight()};
    }

    void paint(QPainter* painter, const QStyleOptionViewItem& option, const QModelIndex& index) const override
    {
        const ListedFinding& listed = m_list.findings()[index.row()];
        QStyleOptionViewItem below = option;
        below.rect.setTop(option.rect.top() + headingHeight(listed));
        if (!listed.heading.empty()) {
            const QRect band(option.rect.topLeft(), QSize(option.rect.width(), headingHeight(listed)));
            painter->fillRect(band, colorOf(Ink::Window));
            TextRunLayout({{printable(listed.heading), Ink::Text, true}}, option.font,
                          band.width() - 2 * FindingPadding, band.height(), TextRunLayout::Overflow::Elide)
                .paint(*painter, band.topLeft() + QPoint(FindingPadding + 2, 0));
        }
        painter->save();
        painter->setOpacity(listed.isHidden ? 0.6 : 1);
        paintFinding(painter, below, listed, index.row() > 0);
        painter->restore();
    }

private:
    int headingHeight(const ListedFinding& listed) const
    {
        return listed.heading.empty() ? 0 : m_list.fontMetrics().height() + 2 * FindingPadding;
    }

    static void paintFinding(QPainter* painter, const QStyleOptionViewItem& option, const ListedFinding& listed,
                             bool hasLineAbove)
    {
        const Finding& finding = listed.finding;
        if (option.state & (QStyle::State_Selected | QStyle::State_MouseOver))
            painter->fillRect(option.rect, colorOf(Ink::Selection, option.state & QStyle::State_Selected ? 1 : 0.4));
        if (hasLineAbove)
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
        write(1, {{listed.isHidden ? "Hidden · " : "", Ink::Text}, {printable(finding.wording.evidence), Ink::Dim}});
    }

    const FindingList& m_list;
};

} // namespace

FindingList::FindingList(HiddenFindings& hidden)
    : m_hidden(hidden)
{
    setModel(new QStringListModel(this));
    setItemDelegate(new FindingDelegate(this));
    setVerticalScrollMode(ScrollPerPixel);
    setEditTriggers(NoEditTriggers);
    setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    setAccessibleName(tr("Findings"));
    viewport()->setAttribute(Qt::WA_Hover);
    connect(this, &QListView::activated, this, [this](const QModelIndex& index) {
        if (const auto location = m_findings[index.row()].finding.location)
            emit locationChosen(*location);
    });
    offerPlaceMenu(*this, [this] { return currentPlace(); }, [this](QMenu& menu) { fillMenu(menu); });
}

void FindingList::setFindings(std::vector<ListedFinding> findings)
{
    const auto key = [](const ListedFinding& each) {
        return std::tie(each.finding.rule, each.finding.method, each.finding.bci);
    };
    const auto same = std::ranges::find_if(
        findings, [&](const ListedFinding& each) { return current() && key(each) == key(*current()); });
    const int row = same == findings.end() ? -1 : static_cast<int>(same - findings.begin());
    QStringList titles;
    for (const ListedFinding& each : findings)
        titles += displayText(each.finding.wording.title);
    m_findings = std::move(findings);
    static_cast<QStringListModel*>(model())->setStringList(titles);
    setCurrentIndex(model()->index(row, 0));
}

const ListedFinding* FindingList::current() const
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

void FindingList::keyPressEvent(QKeyEvent* event)
{
    if (event == QKeySequence::Copy && current())
        QGuiApplication::clipboard()->setText(currentAsText());
    else
        QListView::keyPressEvent(event);
}

std::optional<PlaceInSource> FindingList::currentPlace() const
{
    if (!current() || !current()->finding.method)
        return std::nullopt;
    // Its location is that of the evidence, which can be in an inlined callee.
    const Finding& finding = current()->finding;
    return placeInWindow(*this, Location{.method = *finding.method, .rowBci = finding.bci});
}

QString FindingList::currentAsText() const
{
    const Finding& finding = current()->finding;
    QStringList lines{displayText(finding.wording.title)};
    if (const auto place = currentPlace()) {
        lines.front().prepend(displayText(place->text()) + ": ");
        lines += tr("In: %1").arg(displayText(finding.method->java()));
    }
    if (finding.cost)
        lines += tr("Cost: %1").arg(displayText(costText(finding)));
    lines += tr("Evidence: %1").arg(displayText(finding.wording.evidence));
    lines += tr("Try: %1").arg(displayText(finding.wording.advice));
    if (!finding.flags.empty())
        lines += tr("Flags: %1").arg(displayText(shellWords(finding.flags)));
    return lines.join(u'\n') + u'\n';
}

void FindingList::fillMenu(QMenu& menu)
{
    if (const ListedFinding* listed = current()) {
        // The list can change while its menu is open, so the actions hold copies.
        menu.addAction(tr("&Copy Finding"), this,
                       [text = currentAsText()] { QGuiApplication::clipboard()->setText(text); })
            ->setObjectName("copyFinding");
        menu.addSeparator();
        addHidingActions(menu, *listed);
    }
    emit menuOpening(&menu);
}

void FindingList::addHidingActions(QMenu& menu, const ListedFinding& listed)
{
    const Finding& finding = listed.finding;
    const QString kind = menuText(kindTitleOf(*finding.rule));
    if (listed.isHidden) {
        const bool isKindHidden = m_hidden.keys().contains(hidingKeyOf(*finding.rule));
        const QString text = isKindHidden ? tr("Un&hide All of This Kind: %1").arg(kind) : tr("Un&hide This Finding");
        menu.addAction(text, this, [this, finding] { m_hidden.unhide(finding); })->setObjectName("unhideFinding");
        return;
    }
    const auto addHiding = [&](const char* name, const QString& text, const std::string& key) {
        menu.addAction(text, this, [this, key] { m_hidden.hide(key); })->setObjectName(name);
    };
    addHiding("hideFinding", tr("&Hide This Finding"), hidingKeyOf(finding));
    addHiding("hideKind", tr("Hide &All of This Kind: %1").arg(kind), hidingKeyOf(*finding.rule));
}

} // namespace jitlens
