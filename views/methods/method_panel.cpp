#include "views/methods/method_panel.h"

#include "model/queries/first_place_query.h"
#include "model/queries/heat_query.h"
#include "model/text/wording.h"
#include "views/common/widgets.h"

#include <QBoxLayout>
#include <QKeyEvent>
#include <QLineEdit>
#include <QToolButton>

namespace jitlens {

MethodPanel::MethodPanel(Navigation& navigation)
    : m_navigation(navigation)
    , m_search(new QLineEdit)
    , m_myCode(chip("myCode", tr("My code"),
                    tr("Leave out libraries and the JDK. Right-click a package to correct the guess.")))
    , m_topTier(chip("topTier", tr("C2"), tr("Only methods that C2 or Graal compiled or inlined")))
    , m_deoptimised(chip("deoptimised", tr("Deoptimised"), tr("Only methods whose compiled code was deoptimised")))
    , m_count(plainLabel({}, true))
    , m_hottestFirst(chip("hottestFirst", tr("Hottest first"), tr("Sort by samples rather than by name")))
    , m_tree(new MethodTree)
{
    m_search->setPlaceholderText(tr("Search methods (Ctrl+K)"));
    m_search->setClearButtonEnabled(true);
    m_search->installEventFilter(this);
    m_count->setObjectName("methodCount");

    auto* chips = new QHBoxLayout;
    chips->setSpacing(4);
    for (auto* each : {m_myCode, m_topTier, m_deoptimised}) {
        chips->addWidget(each);
        connect(each, &QToolButton::toggled, this, &MethodPanel::applyFilter);
    }
    chips->addStretch();
    auto* filters = new QFrame;
    filters->setObjectName("methodFilters");
    auto* filterRows = new QVBoxLayout(filters);
    filterRows->setContentsMargins(8, 8, 8, 6);
    filterRows->addWidget(m_search);
    filterRows->addLayout(chips);
    auto* countRow = new QHBoxLayout;
    countRow->addWidget(m_count, 1);
    countRow->addWidget(m_hottestFirst);
    filterRows->addLayout(countRow);
    m_hottestFirst->setChecked(true);
    m_hottestFirst->hide();
    connect(m_hottestFirst, &QToolButton::toggled, this, &MethodPanel::applyFilter);

    fill(this, {filters, m_tree}, m_tree);

    connect(m_search, &QLineEdit::textChanged, this, &MethodPanel::applyFilter);
    connect(m_search, &QLineEdit::returnPressed, this, [this] {
        if (openBestMatch())
            emit accepted();
    });
    connect(m_tree, &MethodTree::methodPicked, this, &MethodPanel::open);
    connect(m_tree, &MethodTree::ownerCorrected, this, &MethodPanel::ownerCorrected);
    connect(&navigation, &Navigation::moved, this, &MethodPanel::revealCurrent);
}

void MethodPanel::setRun(const SharedRun& run)
{
    m_run = run;
    m_sampled = run ? ranButNotCompiled(*run) : std::vector<MethodName>();
    std::ranges::stable_partition(m_sampled, [](const MethodName& each) { return !isJdkClass(each.holder); });
    m_hottestFirst->setVisible(run && run->heat());
    applyFilter();
}

void MethodPanel::follow(const SharedRun& run)
{
    const auto place = m_tree->place();
    setRun(run);
    m_tree->restore(place);
}

void MethodPanel::focusSearch()
{
    m_search->setFocus();
    m_search->selectAll();
}

void MethodPanel::clearFilters()
{
    m_search->clear();
    for (auto* each : {m_myCode, m_topTier, m_deoptimised})
        each->setChecked(false);
}

bool MethodPanel::eventFilter(QObject* watched, QEvent* event)
{
    const int key = event->type() == QEvent::KeyPress ? static_cast<QKeyEvent*>(event)->key() : 0;
    if (key == Qt::Key_Escape) {
        m_search->clear();
    } else if (key == Qt::Key_Down) {
        if (!m_search->text().isEmpty())
            openBestMatch();
        m_tree->setFocus();
    } else {
        return QWidget::eventFilter(watched, event);
    }
    return true;
}

MethodFilter MethodPanel::filter() const
{
    return {m_search->text().trimmed().toStdString(), m_myCode->isChecked(), m_topTier->isChecked(),
            m_deoptimised->isChecked()};
}

void MethodPanel::applyFilter()
{
    if (!m_run)
        return;
    const auto matches = m_run->methods().matching(filter());
    const auto total = std::ranges::count(m_run->methods().entries(), false, &MethodIndex::Entry::isPlumbing);
    const bool isFiltered = std::ssize(matches) != total || !m_search->text().isEmpty();
    m_count->setText(
        QString::fromStdString((isFiltered ? grouped(std::ssize(matches)) + " of " : "") + counted(total, "method")));
    m_tree->setEmptyText(total == 0 ? tr("The JVM compiled nothing in this log.")
                                    : tr("No compiled or inlined method matches."));
    m_tree->setSortedByHeat(m_hottestFirst->isChecked());
    m_tree->setSampledMethods(matchingSampled());
    m_tree->showMethods(m_run, matches, isFiltered);
    if (!isFiltered)
        revealCurrent();
}

std::vector<MethodName> MethodPanel::matchingSampled() const
{
    const MethodFilter wanted = filter();
    if (wanted.topTierOnly || wanted.deoptimisedOnly)
        return {};
    std::vector<MethodName> matches;
    std::ranges::copy_if(m_sampled, std::back_inserter(matches), [&](const MethodName& method) {
        return MethodIndex::isFoundBy(wanted.search, method)
               && (!wanted.myCodeOnly || m_run->ownerOf(method.holder) == Owner::App);
    });
    return matches;
}

void MethodPanel::revealCurrent()
{
    if (const Location* location = m_navigation.current())
        m_tree->reveal(location->method);
}

void MethodPanel::open(const MethodName& method)
{
    if (const Location* location = m_navigation.current(); !location || location->method != method)
        m_navigation.go(queryHottestPlace(*m_run, method));
}

bool MethodPanel::openBestMatch()
{
    const auto* best = MethodIndex::bestMatch(m_run->methods().matching(filter()), filter().search);
    if (best) {
        open(m_run->log().name(best->method));
        revealCurrent();
        return true;
    }
    const auto sampled = matchingSampled();
    if (!sampled.empty())
        open(withDescriptor(*m_run, sampled.front()));
    return !sampled.empty();
}

} // namespace jitlens
