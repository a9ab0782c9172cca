#include "views/overview/time_card.h"

#include "model/text/wording.h"
#include "views/charts/split_bar.h"
#include "views/common/theme.h"
#include "views/common/widgets.h"
#include "views/places/place_menu.h"
#include "views/text/display_text.h"

#include <QBoxLayout>
#include <QGridLayout>
#include <QPushButton>

namespace jitlens {

TimeCard::TimeCard()
    : m_basis(wrappedLabel({}, true))
    , m_notices(new Banners)
    , m_lines(new QGridLayout)
    , m_split(new SplitBar)
    , m_splitNote(wrappedLabel({}, true))
    , m_warmUp(wrappedLabel({}))
    , m_delays(new QGridLayout)
{
    setObjectName("timeSpent");
    for (QGridLayout* grid : {m_lines, m_delays}) {
        grid->setVerticalSpacing(0);
        grid->setColumnStretch(2, 1);
    }
    auto* content = new QVBoxLayout;
    content->addWidget(m_basis);
    content->addWidget(m_notices);
    content->addLayout(m_lines);
    content->addWidget(m_splitNote);
    content->addWidget(m_split);
    content->addWidget(m_warmUp);
    content->addLayout(m_delays);
    auto* frame = card(tr("Where the time goes"), {}, content);
    fill(this, {frame}, frame);
    hide();
}

void TimeCard::setTimeSpent(const std::optional<TimeSpent>& spent)
{
    setVisible(spent.has_value());
    if (!spent)
        return;
    m_basis->setText(displayText(spent->basis));
    m_notices->clear();
    m_notices->add(spent->notices, nullptr);
    m_notices->setVisible(!spent->notices.empty());
    showPlaces(*m_lines, spent->lines, codeFont(font()));
    m_splitNote->setText(tr("What kind of code was running, on all threads. %1").arg(displayText(spent->split.note)));
    m_split->setSplit(spent->split);
    m_warmUp->setText(displayText(spent->warmUp.summary));
    showPlaces(*m_delays, spent->warmUp.delays, font());
}

void TimeCard::showPlaces(QGridLayout& grid, const std::vector<CostlyPlace>& places, const QFont& detailFont)
{
    // A button cannot give way, and would widen the window.
    constexpr std::size_t longestPlace = 70;
    while (const std::unique_ptr<QLayoutItem> item{grid.takeAt(0)})
        delete item->widget();
    int row = 0;
    for (const CostlyPlace& each : places) {
        auto* share = plainLabel(displayText(each.share));
        share->setProperty("strong", true);
        auto* link = linkButton(displayText(shortened(each.place, longestPlace)));
        link->setEnabled(each.location.has_value());
        connect(link, &QPushButton::clicked, this,
                [this, location = each.location] { emit locationChosen(*location); });
        offerPlaceMenu(*link, [this, location = each.location] { return placeInWindow(*this, location); });
        auto* detail = new ElidedLabel;
        detail->setProperty("dim", true);
        detail->setFont(detailFont);
        detail->setText(displayText(each.detail));
        grid.addWidget(share, row, 0, Qt::AlignRight);
        grid.addWidget(link, row, 1, Qt::AlignLeft);
        grid.addWidget(detail, row++, 2);
    }
}

} // namespace jitlens
