#include "views/findings/findings_page.h"

#include "model/findings/ranking.h"
#include "model/log/jvm_options.h"
#include "model/text/wording.h"
#include "views/common/export_button.h"
#include "views/common/text_pane.h"
#include "views/common/widgets.h"
#include "views/export/findings_output.h"
#include "views/export/html_page.h"
#include "views/findings/finding_list.h"
#include "views/findings/hidden_findings.h"
#include "views/text/display_text.h"

#include <fmt/format.h>

#include <QCheckBox>
#include <QComboBox>
#include <QLayout>
#include <QMenu>
#include <QPushButton>
#include <QSplitter>
#include <QToolButton>

#include <algorithm>

namespace jitlens {

FindingsPage::FindingsPage(HiddenFindings& hidden)
    : m_hidden(hidden)
    , m_summary(wrappedLabel({}, true))
    , m_showsFolded(new QCheckBox)
    , m_showsHidden(new QCheckBox)
    , m_grouping(new QComboBox)
    , m_try(new QPushButton(tr("Try the Flags…")))
    , m_list(new FindingList(hidden))
    , m_details(new TextPane)
    , m_body(splitter("findingSplitter", Qt::Vertical, {{m_list, 2}, {m_details, 1}}))
    , m_whyEmpty(paneMessage())
{
    auto* title = plainLabel(tr("Findings"));
    title->setProperty("strong", true);
    m_showsFolded->setObjectName("showFoldedFindings");
    m_showsFolded->setToolTip(tr("Also list findings that cost under 1%, and further places with the same cause"));
    m_showsFolded->hide();
    m_showsHidden->setObjectName("showHiddenFindings");
    m_showsHidden->setToolTip(tr("Also list the findings that you have hidden. A right click unhides one."));
    m_showsHidden->hide();
    m_grouping->setObjectName("findingGrouping");
    m_grouping->setAccessibleName(tr("Grouping"));
    // In the order of FindingGrouping.
    m_grouping->addItems({tr("Not grouped"), tr("Group by kind"), tr("Group by method"), tr("Group by class")});
    m_try->setObjectName("tryFlags");
    m_try->setToolTip(tr("Run the program again with this finding's flags, and compare. You see the command first."));
    m_try->setEnabled(false);
    m_details->setObjectName("findingDetails");
    m_details->setAccessibleName(tr("Details of the selected finding"));
    m_whyEmpty->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Expanding);
    m_whyEmpty->hide();
    auto* save = exportButton(tr("HTML report (*.html);;JSON (*.json);;Text (*.txt)"),
                              [this](const QString& path) { exportTo(path); });
    auto* head = toolRow({title, m_showsFolded, m_showsHidden, m_grouping, m_try, save}, title);
    head->layout()->addWidget(m_summary);
    fill(this, {head, m_body, m_whyEmpty}, m_body);
    setFocusProxy(m_list);
    connect(m_list, &FindingList::locationChosen, this, &Page::locationChosen);
    connect(m_list, &FindingList::findingSelected, this, &FindingsPage::showDetails);
    connect(m_showsFolded, &QCheckBox::toggled, this, &FindingsPage::showFindings);
    connect(m_showsHidden, &QCheckBox::toggled, this, &FindingsPage::showFindings);
    connect(m_grouping, &QComboBox::currentIndexChanged, this, &FindingsPage::showFindings);
    connect(&hidden, &HiddenFindings::changed, this, &FindingsPage::showFindings);
    connect(m_list, &FindingList::menuOpening, this, &FindingsPage::addListActions);
    connect(m_try, &QPushButton::clicked, this, &FindingsPage::requestTrial);
}

Page::Work FindingsPage::work()
{
    return [this, scope = scope()]() -> Show {
        return [this, result = queryFindings(*scope.run, {scope.filter})] {
            m_result = result;
            showFindings();
        };
    };
}

FindingArrangement FindingsPage::arrangement() const
{
    return {.grouping = static_cast<FindingGrouping>(m_grouping->currentIndex()),
            .hiddenKeys = m_hidden.keys(),
            .showsFolded = m_showsFolded->isChecked(),
            .showsHidden = m_showsHidden->isChecked()};
}

void FindingsPage::showFindings()
{
    showCounts();
    auto listed = arrangeFindings(m_result.findings, arrangement());
    const int lastRow = static_cast<int>(listed.size()) - 1;
    // When the selected finding is hidden, the next one takes its place.
    const int row = std::min(std::max(m_list->currentIndex().row(), 0), lastRow);
    m_whyEmpty->setVisible(listed.empty());
    m_body->setVisible(!listed.empty());
    m_list->setFindings(std::move(listed));
    if (!m_list->current())
        m_list->setCurrentIndex(m_list->model()->index(row, 0));
    showDetails();
}

void FindingsPage::showCounts()
{
    const auto& findings = m_result.findings;
    const auto ownedBy = [&](Owner owner) { return grouped(std::ranges::count(findings, owner, &Finding::owner)); };
    const auto counts = fmt::format("{} in your code or about the whole run, {} in libraries, {} in the JDK. This run "
                                    "has no samples, so their cost is unknown.",
                                    ownedBy(Owner::App), ownedBy(Owner::Library), ownedBy(Owner::Jdk));
    const FindingArrangement chosen = arrangement();
    m_summary->setText(displayText(m_result.verdict.empty() ? counts : chosen.qualified(m_result.verdict, findings)));
    m_summary->setVisible(!m_result.verdict.empty() || !findings.empty());

    const auto hidden = std::ranges::count_if(findings, [&](const Finding& each) { return chosen.hides(each); });
    const auto folded =
        std::ranges::count_if(findings, [&](const Finding& each) { return each.isFolded() && !chosen.hides(each); });
    const auto repeated =
        std::ranges::count_if(findings, [&](const Finding& each) { return each.groupedUnder && !chosen.hides(each); });
    QStringList reasons;
    if (repeated < folded)
        reasons += tr("under 1%");
    if (repeated > 0)
        reasons += tr("with the same cause");
    m_showsFolded->setText(tr("Show %1 more %2").arg(displayText(grouped(folded)), reasons.join(tr(" or "))));
    m_showsFolded->setVisible(folded > 0);
    m_showsHidden->setText(tr("Show %1 hidden").arg(displayText(grouped(hidden))));
    m_showsHidden->setVisible(hidden > 0);
    if (hidden > 0)
        m_whyEmpty->setText(tr("You have hidden the findings. Tick \"%1\" to see them.").arg(m_showsHidden->text()));
    else if (folded > 0)
        m_whyEmpty->setText(tr("No finding costs as much as 1% of the samples."));
    else
        m_whyEmpty->setText(displayText(m_result.whyEmpty));
}

void FindingsPage::addListActions(QMenu* menu)
{
    if (!m_showsHidden->isHidden())
        menu->addAction(tr("&Unhide All Findings"), this, [this] { m_hidden.setKeys({}); })->setObjectName("unhideAll");
    menu->addSeparator();
    for (int index = 0; index < m_grouping->count(); ++index) {
        QAction* action =
            menu->addAction(m_grouping->itemText(index), this, [this, index] { m_grouping->setCurrentIndex(index); });
        action->setCheckable(true);
        action->setChecked(index == m_grouping->currentIndex());
    }
}

void FindingsPage::clear()
{
    m_result = {};
    m_list->setFindings({});
    m_summary->clear();
    m_showsFolded->hide();
    m_showsHidden->hide();
    showDetails();
}

void FindingsPage::requestTrial()
{
    QStringList flags;
    for (const std::string& flag : m_list->current()->finding.flags)
        flags += QString::fromStdString(flag);
    emit trialRequested(flags);
}

void FindingsPage::showDetails()
{
    const Finding* finding = m_list->current() ? &m_list->current()->finding : nullptr;
    m_try->setEnabled(finding && !finding->flags.empty());
    if (!finding)
        return m_details->showHtml({});
    const FindingSource source = sourceOf(*scope().run, *finding);
    const auto sameCause = sameCauseText(m_result.findings, m_list->current()->position);
    m_details->showHtml(
        titledParagraph(finding->wording.title, {}, lookOf(finding->rule->mark).ink)
        + paragraph(placeOf(*finding, source), Ink::Dim)
        + (source.text.empty() ? "" : "<p class=opcode><code>" + htmlText(source.text) + "</code></p>")
        + (finding->cost ? titledParagraph("Cost:", costText(*finding), Ink::Text) : "")
        + (sameCause.empty() ? "" : titledParagraph("Also at:", sameCause, Ink::Text))
        + titledParagraph("Evidence:", finding->wording.evidence, Ink::Text)
        + titledParagraph("Try:", finding->wording.advice, Ink::Text)
        + (finding->flags.empty() ? "" : titledParagraph("Flags:", shellWords(finding->flags), Ink::Text)));
}

void FindingsPage::exportTo(const QString& path)
{
    const auto format = listingFormatOf(path);
    writeInBackground(this, path, [format, scope = scope()](std::ostream& out) {
        writeFindings(out, format, *scope.run, queryFindings(*scope.run, findingsRequestFor(format, scope.filter)));
    });
}

} // namespace jitlens
