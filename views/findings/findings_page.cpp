#include "views/findings/findings_page.h"

#include "model/text/wording.h"
#include "views/common/export_button.h"
#include "views/common/text_pane.h"
#include "views/common/widgets.h"
#include "views/export/findings_output.h"
#include "views/export/html_page.h"
#include "views/findings/finding_list.h"
#include "views/text/display_text.h"

#include <fmt/core.h>

#include <QFileInfo>
#include <QSplitter>
#include <QToolButton>

namespace jitlens {

FindingsPage::FindingsPage()
    : m_count(new ElidedLabel)
    , m_list(new FindingList)
    , m_details(new TextPane)
    , m_body(splitter("findingSplitter", Qt::Vertical, {{m_list, 3}, {m_details, 1}}))
    , m_whyEmpty(paneMessage())
{
    auto* title = plainLabel(tr("Findings"));
    title->setProperty("strong", true);
    m_count->setProperty("dim", true);
    m_details->setObjectName("findingDetails");
    m_details->setAccessibleName(tr("Details of the selected finding"));
    m_whyEmpty->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Expanding);
    m_whyEmpty->hide();
    auto* save = exportButton(tr("HTML report (*.html);;JSON (*.json);;Text (*.txt)"),
                              [this](const QString& path) { exportTo(path); });
    fill(this, {toolRow({title, m_count, save}, m_count), m_body, m_whyEmpty}, m_body);
    setFocusProxy(m_list);
    connect(m_list, &FindingList::locationChosen, this, &Page::locationChosen);
    connect(m_list, &FindingList::findingSelected, this, &FindingsPage::showDetails);
}

Page::Work FindingsPage::work()
{
    return [this, scope = scope()]() -> Show {
        RunPart part = scope.part();
        return [this, findings = findingsOf(part), whyEmpty = whyNoFinding(part)] {
            const auto mine = std::count_if(findings.begin(), findings.end(), std::mem_fn(&Finding::isMine));
            m_count->setText(displayText(fmt::format(
                "{} in your code or the whole run, {} in the JDK. Counts stop at compilation, so they are not costs.",
                grouped(mine), grouped(std::ssize(findings) - mine))));
            m_whyEmpty->setText(displayText(whyEmpty));
            m_whyEmpty->setVisible(findings.empty());
            m_body->setVisible(!findings.empty());
            m_list->setFindings(findings);
            if (!m_list->current())
                m_list->setCurrentIndex(m_list->model()->index(0, 0));
        };
    };
}

void FindingsPage::clear()
{
    m_list->setFindings({});
    m_count->clear();
    showDetails();
}

void FindingsPage::showDetails()
{
    const Finding* finding = m_list->current();
    if (!finding)
        return m_details->showHtml({});
    const FindingSource source = sourceOf(*finding, *scope().session.listings, *scope().session.sources);
    m_details->showHtml(titledParagraph(finding->title, {}, lookOf(markOf(finding->rule)).ink)
                        + paragraph(placeOf(*finding, source), Ink::Dim)
                        + (source.text.empty() ? "" : "<p class=opcode><code>" + htmlText(source.text) + "</code></p>")
                        + titledParagraph("Evidence:", finding->evidence, Ink::Text)
                        + titledParagraph("Try:", finding->advice, Ink::Text));
}

void FindingsPage::exportTo(const QString& path)
{
    const auto format = listingFormatOf(path);
    writeInBackground(this, path, [format, scope = scope()](std::ostream& out) {
        RunPart part = scope.part();
        ListingBuilder listings(scope.session.log, scope.session.openClasses());
        writeFindings(
            out, format,
            {part, listings, *scope.session.openSources(), QFileInfo(scope.session.path).fileName().toStdString()});
    });
}

} // namespace jitlens
