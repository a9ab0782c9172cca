#include "views/compare/compare_page.h"

#include "model/log/method_history.h"
#include "views/common/export_button.h"
#include "views/common/widgets.h"
#include "views/compare/pair_pane.h"
#include "views/compare/pair_view.h"
#include "views/export/diff_output.h"
#include "views/tables/table_view.h"
#include "views/text/display_text.h"

#include <QFileDialog>
#include <QLayout>
#include <QPushButton>
#include <QSplitter>
#include <QTableView>

namespace jitlens {
namespace {

std::shared_ptr<Comparison> comparisonOf(const Both<Session>& sessions)
{
    return std::make_shared<Comparison>(ComparedLog{sessions[Old].log, sessions[Old].openClasses},
                                        ComparedLog{sessions[New].log, sessions[New].openClasses});
}

} // namespace

ComparePage::ComparePage()
    : m_names(new ElidedLabel(Qt::ElideMiddle))
    , m_swap(new QPushButton(tr("Swap")))
    , m_forget(new QPushButton(tr("This Log Only")))
    , m_settings(wrappedLabel({}, true))
    , m_changes(adopt(new TableView, "changes"))
    , m_pair(new PairPane)
{
    auto* choose = new QPushButton(tr("Compare with Log…"));
    m_swap->setObjectName("swapLogs");
    m_swap->setToolTip(tr("Exchange old and new"));
    m_forget->setToolTip(tr("Compare two compilations of the open method instead"));

    m_changes->setExporter(tr("HTML (*.html);;JSON (*.json);;Text (*.txt)"),
                           [this](const QString& path) { exportTo(path); });
    m_changes->setInks([this](std::size_t row) {
        constexpr std::array inks{Ink::Red, Ink::Green, Ink::Text};
        return row < m_diff.changes.size() ? inks[toIndex(effectOf(m_diff.changes[row].kind))] : Ink::Text;
    });
    auto* head = toolRow({m_names, m_swap, m_forget, choose}, m_names);
    head->layout()->addWidget(m_settings);
    auto* body = splitter("compareSplitter", Qt::Vertical, {{m_changes, 2}, {m_pair, 3}});
    fill(this, {head, body}, body);
    setFocusProxy(choose);
    updateHead();

    connect(choose, &QPushButton::clicked, this, [this] {
        const auto folder = QFileInfo(scope().session.path).path();
        if (const auto path = QFileDialog::getOpenFileName(this, tr("Compare with an Older Log"), folder);
            !path.isEmpty())
            emit otherLogChosen(path);
    });
    connect(m_swap, &QPushButton::clicked, this, [this] {
        m_isSwapped = !m_isSwapped;
        restart();
    });
    connect(m_forget, &QPushButton::clicked, this, [this] { setOther({}); });
    connect(m_changes, &TableView::rowSelected, this, &ComparePage::showChange);
    connect(m_pair, &PairPane::framesChosen, this, &ComparePage::showFrames);
    connect(&m_pair->view(), &PairView::rowActivated, this, &ComparePage::openRow);
}

void ComparePage::setOther(const Session& other)
{
    m_other = other;
    m_isSwapped = false;
    restart();
}

Both<Session> ComparePage::sessions() const
{
    return paired(openSide(), scope().session, m_other.log ? m_other : scope().session);
}

void ComparePage::updateHead()
{
    const auto both = sessions();
    // Two runs' logs can share a name.
    const bool isSameName = QFileInfo(both[Old].path).fileName() == QFileInfo(both[New].path).fileName();
    const auto name = [&](int side) { return isSameName ? both[side].path : QFileInfo(both[side].path).fileName(); };
    m_names->setText(m_other.log ? tr("From %1 to %2").arg(name(Old), name(New))
                                 : tr("Two compilations of the open method"));
    m_swap->setVisible(m_other.log != nullptr);
    m_forget->setVisible(m_other.log != nullptr);

    constexpr int mostLines = 4;
    QStringList lines;
    for (const auto& note : m_diff.notes)
        lines += displayText(note);
    for (const auto& warning : m_other.log ? m_other.log->warnings() : std::vector<std::string>())
        lines += QFileInfo(m_other.path).fileName() + ": " + displayText(warning);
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
    const auto both = sessions();
    const Both<std::shared_ptr<ListingBuilder>> wanted{both[Old].listings, both[New].listings};
    if (m_comparison && wanted == m_compared) {
        return [this]() -> Show {
            return [this] {
                if (m_shownMethod != scope().method)
                    showMethod();
            };
        };
    }
    return [this, both, wanted, isOfRuns = m_other.log != nullptr]() -> Show {
        const auto comparison = comparisonOf(both);
        return [this, wanted, comparison, isOfRuns, diff = isOfRuns ? comparison->ofRuns() : Diff()] {
            const FramePair shown = m_pair->frames();
            m_comparison = comparison;
            m_compared = wanted;
            showDiff(diff);
            // A growing log keeps its frames.
            if ((shown[Old] || shown[New]) && m_shownMethod == scope().method)
                return showFrames(shown);
            showMethod();
            if (isOfRuns && !diff.changes.empty()) {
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
    m_changes->setTable(tableOf(m_diff, scope().session.log, openSide()));
    updateHead();
}

FramePair ComparePage::lastTwoCompilations(MethodId method) const
{
    const JitLog& log = *scope().session.log;
    FramePair frames{std::nullopt, bestFrame(log, method)};
    for (const CompilationId id : log.compilationsOf(method)) {
        if (FrameRef{id} != frames[New] && m_comparison->isComparable(Old, {id}))
            frames[Old] = {id};
    }
    if (!frames[Old])
        frames[Old] = frames[New];
    return frames;
}

void ComparePage::showMethod()
{
    if (!m_comparison)
        return;
    m_shownMethod = scope().method;
    const auto method = scope().methodId();
    const auto own = method ? bestFrame(*scope().session.log, *method) : std::nullopt;
    if (own)
        return showFrames(m_other.log ? paired(openSide(), own, m_comparison->counterpart(openSide(), *own))
                                      : lastTwoCompilations(*method));
    m_pair->showMessage(tr("Select a compiled method at the left, or a change above."));
    if (!m_other.log)
        showDiff({});
}

void ComparePage::showFrames(const FramePair& frames)
{
    m_pair->showFrames(*m_comparison, frames);
    if (m_other.log)
        return;
    Diff diff = m_comparison->ofFrames({*frames[Old], *frames[New]});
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
    m_pair->showFrames(*m_comparison, change.frames);
    m_pair->view().select(change.bci);
}

void ComparePage::openRow(const PairedRow& row)
{
    const auto frame = m_pair->frames()[openSide()];
    if (!frame)
        return;
    const auto& own = row.sides[openSide()];
    emit locationChosen({.method = scope().session.log->name(scope().session.log->frame(*frame).method),
                         .frame = frame,
                         .rowBci = own ? std::optional(own->line->instruction.bci) : std::nullopt});
}

void ComparePage::exportTo(const QString& path)
{
    const auto format = listingFormatOf(path);
    const FramePair shown = m_pair->frames();
    writeInBackground(this, path, [format, shown, both = sessions(), diff = m_diff](std::ostream& out) {
        const auto name = [&](int side) { return QFileInfo(both[side].path).fileName().toStdString(); };
        writeDiff(out, format,
                  {*comparisonOf(both),
                   diff,
                   {name(Old), name(New)},
                   shown[Old] || shown[New] ? std::vector{shown} : std::vector<FramePair>()});
    });
}

} // namespace jitlens
