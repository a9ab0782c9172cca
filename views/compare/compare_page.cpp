#include "views/compare/compare_page.h"

#include "model/log/method_history.h"
#include "model/queries/diff_query.h"
#include "model/queries/listing_query.h"
#include "model/text/wording.h"
#include "views/common/export_button.h"
#include "views/common/widgets.h"
#include "views/compare/compare_start.h"
#include "views/compare/pair_pane.h"
#include "views/compare/pair_view.h"
#include "views/export/diff_output.h"
#include "views/places/place_menu.h"
#include "views/tables/table_view.h"
#include "views/text/display_text.h"

#include <QFileDialog>
#include <QLayout>
#include <QPushButton>
#include <QSplitter>
#include <QTableView>
#include <QToolButton>

namespace jitlens {
namespace {

// Within one run there is nothing to say until two compilations are chosen.
DiffResult compareRuns(const Both<SharedRun>& runs, bool isOfTwoLogs, const Filter& filter)
{
    if (isOfTwoLogs)
        return *queryDiff(*runs[Old], *runs[New], {.filter = filter});
    return {.comparison = std::make_shared<Comparison>(*runs[Old], *runs[New])};
}

} // namespace

ComparePage::ComparePage()
    : m_samples(plainLabel())
    , m_names(new ElidedLabel(Qt::ElideMiddle))
    , m_swap(new QPushButton(tr("Swap")))
    , m_setApart(chip("showSetApart", {},
                      tr("Also list changes that are probably noise: two runs of the same code show them too")))
    , m_settings(wrappedLabel({}, true))
    , m_changes(adopt(new TableView, "changes"))
    , m_pair(new PairPane)
    , m_start(new CompareStart)
{
    m_samples->setObjectName("comparedSamples");
    m_samples->setProperty("strong", true);
    m_samples->setToolTip(tr("Of the Java threads. If both runs did the same work, this compares their CPU time."));
    auto* choose = new QPushButton(tr("Compare with Log…"));
    m_swap->setObjectName("swapLogs");
    m_swap->setToolTip(tr("Exchange old and new"));
    auto* close = new QPushButton(tr("Close"));
    close->setObjectName("closeComparison");
    close->setToolTip(tr("End this comparison"));

    m_changes->setExporter(tr("HTML (*.html);;JSON (*.json);;Text (*.txt)"),
                           [this](const QString& path) { exportTo(path); });
    m_changes->setInks([this](std::size_t row) {
        constexpr std::array inks{Ink::Red, Ink::Green, Ink::Text};
        if (row >= m_diff.changes.size())
            return Ink::Text;
        return m_diff.changes[row].isSetApart() ? Ink::Dim : inks[toIndex(effectOf(m_diff.changes[row].kind))];
    });
    auto* head = toolRow({m_samples, m_names, m_setApart, m_swap, choose, close}, m_names);
    head->layout()->addWidget(m_settings);
    auto* body = splitter("compareSplitter", Qt::Vertical, {{m_changes, 2}, {m_pair, 3}});
    m_result = column({head, body}, body);
    // Not the table: with the focus, it would pick its first row before the comparison does.
    m_result->setFocusProxy(choose);
    fill(this, {m_start, m_result}, nullptr);
    updateHead();

    connect(choose, &QPushButton::clicked, this, &ComparePage::chooseOtherLog);
    connect(m_start, &CompareStart::logRequested, this, &ComparePage::chooseOtherLog);
    connect(m_start, &CompareStart::compilationsRequested, this, [this] {
        m_comparesCompilations = true;
        restart();
        setFocus();
    });
    connect(m_swap, &QPushButton::clicked, this, [this] {
        m_isSwapped = !m_isSwapped;
        restart();
    });
    connect(m_setApart, &QToolButton::clicked, this, &ComparePage::listChanges);
    connect(close, &QPushButton::clicked, this, [this] {
        setOther({});
        setFocus();
    });
    connect(m_changes, &TableView::rowSelected, this, &ComparePage::showChange);
    connect(m_pair, &PairPane::framesChosen, this, &ComparePage::showFrames);
    connect(&m_pair->view(), &PairView::rowActivated, this, [this](const PairedRow& row) {
        if (const auto location = locationOfRow(row))
            emit locationChosen(*location);
    });
    offerPlaceMenu(m_pair->view(), [this] {
        const int row = m_pair->view().currentIndex().row();
        return placeInWindow(*this, row < 0 ? std::nullopt : locationOfRow(m_pair->view().pair().rows[row]));
    });
}

void ComparePage::chooseOtherLog()
{
    const auto folder = QFileInfo(QString::fromStdString(scope().run->path())).path();
    if (const auto path = QFileDialog::getOpenFileName(this, tr("Compare with an Older Log"), folder); !path.isEmpty())
        emit otherLogChosen(path);
}

void ComparePage::setOther(const SharedRun& other)
{
    m_other = other;
    m_comparesCompilations = false;
    m_isSwapped = false;
    restart();
}

Both<SharedRun> ComparePage::runs() const
{
    return paired(openSide(), scope().run, m_other ? m_other : scope().run);
}

void ComparePage::updateStart()
{
    const auto method = scope().methodId();
    const JitLog& log = scope().run->log();
    const auto best = method ? bestFrame(log, *method) : std::nullopt;
    auto frames = best ? framesToOffer(log, *best) : std::vector<FrameRef>();
    std::erase_if(frames,
                  [&](FrameRef each) { return log.compilation(each.compilation).outcome != Outcome::Succeeded; });
    m_start->setMethod(scope().method, frames.size());
}

void ComparePage::updateHead()
{
    m_start->setVisible(!isComparing());
    m_result->setVisible(isComparing());
    setFocusProxy(isComparing() ? m_result : m_start);

    const auto both = runs();
    const auto name = [&](int side) {
        // Two runs' logs can share a name.
        const bool isSameName = both[Old]->fileName() == both[New]->fileName();
        return displayText(isSameName ? both[side]->path() : both[side]->fileName());
    };
    m_names->setText(m_other && scope().run ? tr("From %1 to %2").arg(name(Old), name(New))
                                            : tr("Two compilations of the open method"));
    if (const auto& samples = m_diff.javaSamples)
        m_samples->setText(
            tr("%1 → %2 samples").arg(displayText(grouped((*samples)[Old])), displayText(grouped((*samples)[New]))));
    m_samples->setVisible(m_diff.javaSamples.has_value());
    m_setApart->setText(tr("%1 set apart").arg(m_diff.setApartCount()));
    m_setApart->setVisible(m_diff.setApartCount() > 0);
    m_swap->setVisible(m_other != nullptr);

    constexpr int mostLines = 4;
    QStringList lines;
    for (const auto& note : m_diff.notes)
        lines += displayText(note);
    for (const auto& warning : m_other ? m_other->log().warnings() : std::vector<std::string>())
        lines += displayText(m_other->fileName() + ": " + warning);
    for (const SettingChange& setting : m_diff.settings)
        lines += displayText(settingText(setting));
    m_settings->setToolTip(lines.size() > mostLines ? tooltipText(lines.join("; ").toStdString()) : "");
    if (lines.size() > mostLines)
        lines = lines.mid(0, mostLines - 1)
                << tr("and %1 more, which the export lists").arg(lines.size() - mostLines + 1);
    m_settings->setText(lines.join(u'\n'));
    m_settings->setVisible(!lines.isEmpty());
}

Page::Work ComparePage::work()
{
    if (!isComparing()) {
        updateStart();
        return {};
    }
    const auto both = runs();
    if (m_comparison && both == m_compared && scope().filter == m_comparedFilter) {
        return [this]() -> Show {
            return [this] {
                if (m_shownMethod == scope().method)
                    return;
                // The selected change is no longer what the panes show.
                m_changes->rows().selectionModel()->clear();
                showMethod();
            };
        };
    }
    return [this, both, isOfRuns = m_other != nullptr, filter = scope().filter]() -> Show {
        return [this, both, isOfRuns, filter, result = compareRuns(both, isOfRuns, filter)] {
            const FramePair shown = m_pair->frames();
            m_comparison = result.comparison;
            m_compared = both;
            m_comparedFilter = filter;
            showDiff(result.diff);
            // A growing log keeps its frames.
            if ((shown[Old] || shown[New]) && m_shownMethod == scope().method)
                return showFrames(shown);
            showMethod();
            if (isOfRuns && std::ssize(result.diff.changes) > result.diff.setApartCount()) {
                m_changes->rows().selectRow(0);
                m_changes->setFocus();
            }
        };
    };
}

void ComparePage::clear()
{
    m_comparison.reset();
    m_shownMethod.reset();
    m_diff = {};
    m_changes->setTable({});
    m_pair->showMessage({});
    updateHead();
}

void ComparePage::showDiff(Diff diff)
{
    m_diff = std::move(diff);
    listChanges();
    updateHead();
}

void ComparePage::listChanges()
{
    m_changes->setTable(tableOf(m_diff, scope().run->sharedLog(), openSide(), m_setApart->isChecked()));
}

void ComparePage::showMethod()
{
    if (!isComparing())
        return updateStart();
    if (!m_comparison)
        return;
    m_shownMethod = scope().method;
    const auto method = scope().methodId();
    const auto own = method ? bestFrame(scope().run->log(), *method) : std::nullopt;
    if (own)
        return showFrames(m_other ? paired(openSide(), own, m_comparison->counterpart(openSide(), *own))
                                  : lastTwoCompilations(*m_comparison, *method));
    m_pair->showMessage(tr("Select a compiled method at the left, or a change above."));
    if (!m_other)
        showDiff({});
}

void ComparePage::showFrames(const FramePair& frames)
{
    m_pair->showFrames(*m_comparison, m_compared, frames);
    if (m_other)
        return;
    Diff diff = m_comparison->ofFrames({*frames[Old], *frames[New]});
    filterChanges(diff, *m_compared[Old], *m_compared[New], m_comparedFilter);
    if (frames[Old] == frames[New])
        diff.notes.emplace_back(
            "Both sides show the same compilation. Choose another below, or compare with another log.");
    showDiff(std::move(diff));
}

void ComparePage::showChange()
{
    const auto row = m_changes->currentRow();
    if (!row || !m_comparison)
        return;
    const auto& change = m_diff.changes[*row];
    if (!change.frames[Old] && !change.frames[New])
        return m_pair->showMessage(tr("Neither log holds this method's decisions."));
    m_pair->showFrames(*m_comparison, m_compared, change.frames);
    m_pair->view().select(change.bci);
}

std::optional<Location> ComparePage::locationOfRow(const PairedRow& row) const
{
    const auto frame = m_pair->frames()[openSide()];
    if (!frame)
        return std::nullopt;
    const auto& own = row.sides[openSide()];
    return Location{.method = scope().run->log().name(scope().run->log().frame(*frame).method),
                    .frame = frame,
                    .rowBci = own ? std::optional(own->line->instruction.bci) : std::nullopt};
}

void ComparePage::exportTo(const QString& path)
{
    const auto format = listingFormatOf(path);
    const FramePair shown = m_pair->frames();
    writeInBackground(this, path, [format, shown, both = runs(), diff = m_diff](std::ostream& out) {
        Comparison comparison(*both[Old], *both[New]);
        writeDiff(out, format,
                  {comparison,
                   diff,
                   {both[Old]->fileName(), both[New]->fileName()},
                   shown[Old] || shown[New] ? std::vector{shown} : std::vector<FramePair>(),
                   SIZE_MAX,
                   true});
    });
}

} // namespace jitlens
