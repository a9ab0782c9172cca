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
#include "views/text/display_text.h"

#include <fmt/core.h>

#include <QCheckBox>
#include <QPushButton>
#include <QSplitter>
#include <QToolButton>

#include <algorithm>

namespace jitlens {

FindingsPage::FindingsPage()
    : m_count(new ElidedLabel)
    , m_showsFolded(new QCheckBox)
    , m_try(new QPushButton(tr("Try the flags…")))
    , m_list(new FindingList)
    , m_details(new TextPane)
    , m_body(splitter("findingSplitter", Qt::Vertical, {{m_list, 3}, {m_details, 1}}))
    , m_whyEmpty(paneMessage())
{
    auto* title = plainLabel(tr("Findings"));
    title->setProperty("strong", true);
    m_count->setProperty("dim", true);
    m_showsFolded->setObjectName("showFoldedFindings");
    m_showsFolded->setToolTip(tr("Those that cost under 1%, and the further places of one cause"));
    m_showsFolded->hide();
    m_try->setObjectName("tryFlags");
    m_try->setToolTip(tr("Run the program again with this finding's flags, and compare. You see the command first."));
    m_try->setEnabled(false);
    m_details->setObjectName("findingDetails");
    m_details->setAccessibleName(tr("Details of the selected finding"));
    m_whyEmpty->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Expanding);
    m_whyEmpty->hide();
    auto* save = exportButton(tr("HTML report (*.html);;JSON (*.json);;Text (*.txt)"),
                              [this](const QString& path) { exportTo(path); });
    fill(this, {toolRow({title, m_count, m_showsFolded, m_try, save}, m_count), m_body, m_whyEmpty}, m_body);
    setFocusProxy(m_list);
    connect(m_list, &FindingList::locationChosen, this, &Page::locationChosen);
    connect(m_list, &FindingList::findingSelected, this, &FindingsPage::showDetails);
    connect(m_showsFolded, &QCheckBox::toggled, this, &FindingsPage::showFindings);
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

void FindingsPage::showFindings()
{
    auto findings = m_result.findings;
    const auto ownedBy = [&](Owner owner) { return grouped(std::ranges::count(findings, owner, &Finding::owner)); };
    const auto counts =
        fmt::format("{} in your code or the whole run, {} in libraries, {} in the JDK. With no samples, "
                    "their cost is unknown.",
                    ownedBy(Owner::App), ownedBy(Owner::Library), ownedBy(Owner::Jdk));
    m_count->setText(displayText(m_result.verdict.empty() ? counts : m_result.verdict));
    const auto folded = std::ranges::count_if(findings, &Finding::isFolded);
    m_showsFolded->setText(tr("Show %1 more").arg(displayText(grouped(folded))));
    m_showsFolded->setVisible(folded > 0);
    if (!m_showsFolded->isChecked())
        std::erase_if(findings, [](const Finding& each) { return each.isFolded(); });
    m_whyEmpty->setText(folded > 0 ? tr("No finding costs as much as 1% of the samples.")
                                   : displayText(m_result.whyEmpty));
    m_whyEmpty->setVisible(findings.empty());
    m_body->setVisible(!findings.empty());
    m_list->setFindings(std::move(findings));
    if (!m_list->current())
        m_list->setCurrentIndex(m_list->model()->index(0, 0));
    showDetails();
}

void FindingsPage::clear()
{
    m_result = {};
    m_list->setFindings({});
    m_count->clear();
    m_showsFolded->hide();
    showDetails();
}

void FindingsPage::requestTrial()
{
    QStringList flags;
    for (const std::string& flag : m_list->current()->flags)
        flags += QString::fromStdString(flag);
    emit trialRequested(flags);
}

void FindingsPage::showDetails()
{
    const Finding* finding = m_list->current();
    m_try->setEnabled(finding && !finding->flags.empty());
    if (!finding)
        return m_details->showHtml({});
    const FindingSource source = sourceOf(*scope().run, *finding);
    // Those that are folded come last, so a row is a position.
    const auto sameCause = sameCauseText(m_result.findings, m_list->currentIndex().row());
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
