#include "views/compare/pair_pane.h"

#include "model/analysis/compilation_text.h"
#include "model/queries/listing_query.h"
#include "model/text/wording.h"
#include "views/common/theme.h"
#include "views/common/widgets.h"
#include "views/compare/pair_view.h"
#include "views/text/display_text.h"

#include <QAction>
#include <QButtonGroup>
#include <QComboBox>
#include <QGridLayout>
#include <QToolButton>

namespace jitlens {
namespace {

// The other forms have the number of their CodePair::Kind.
constexpr int BytecodeForm = 2;

} // namespace

PairPane::PairPane()
    : m_title(new ElidedLabel)
    , m_choosers{new QComboBox, new QComboBox}
    , m_notes{new ElidedLabel, new ElidedLabel}
    , m_view(new PairView)
    , m_forms(new QButtonGroup(this))
    , m_message(paneMessage())
{
    m_title->setProperty("strong", true);
    const auto stepButton = [this](std::string_view glyph, const QString& text, const QString& key, int step) {
        auto* action = new QAction(glyphIcon(glyph), text + " (" + key + u')', this);
        action->setShortcut(key);
        connect(action, &QAction::triggered, this, [this, step] { m_view->selectDifference(step); });
        return toolButton(action);
    };
    auto* source = chip("compareSource", tr("Source"), tr("Show both sides' source"));
    auto* bytecode = chip("compareBytecode", tr("Bytecode"), tr("Show both sides' bytecode, aligned"));
    auto* assembly = chip("compareAssembly", tr("Assembly"), tr("Show both sides' machine code"));
    m_forms->addButton(source, static_cast<int>(CodePair::Kind::Source));
    m_forms->addButton(bytecode, BytecodeForm);
    m_forms->addButton(assembly, static_cast<int>(CodePair::Kind::Assembly));
    bytecode->setChecked(true);
    connect(m_forms, &QButtonGroup::idClicked, this, &PairPane::showChosenForm);
    connect(m_view, &PairView::rowPicked, this, &PairPane::showChosenForm);
    auto* head = toolRow({m_title, source, bytecode, assembly,
                          stepButton(Glyph::Up, tr("Previous difference"), tr("Shift+F7"), -1),
                          stepButton(Glyph::Down, tr("Next difference"), tr("F7"), 1)},
                         m_title);
    auto* sides = new QGridLayout;
    sides->setHorizontalSpacing(8);
    sides->setColumnMinimumWidth(2, fontMetrics().horizontalAdvance("only new"));
    for (const int side : {Old, New}) {
        QComboBox* chooser = m_choosers[side];
        chooser->setObjectName(side == Old ? "oldCompilation" : "newCompilation");
        chooser->setAccessibleName(side == Old ? tr("Old compilation") : tr("New compilation"));
        chooser->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Fixed);
        m_notes[side]->setProperty("dim", true);
        m_notes[side]->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Fixed);
        sides->addWidget(plainLabel(side == Old ? tr("Old") : tr("New"), true), 0, 3 * side);
        sides->addWidget(chooser, 0, 3 * side + 1);
        sides->addWidget(m_notes[side], 1, 3 * side, 1, 2);
        sides->setColumnStretch(3 * side + 1, 1);
        connect(chooser, &QComboBox::activated, this, [this, side](int index) {
            FramePair frames = m_frames;
            if (index < std::ssize(m_choices[side]))
                frames[side] = m_choices[side][index];
            emit framesChosen(frames);
        });
    }
    static_cast<QBoxLayout*>(head->layout())->addLayout(sides);
    m_head = head;
    m_message->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Expanding);
    fill(this, {head, m_view, m_message}, m_view);
    setFocusProxy(m_view);
    showMessage({});
}

void PairPane::showMessage(const QString& text)
{
    m_frames = {};
    m_view->setPair({});
    m_message->setText(text);
    m_runs = {};
    m_head->hide();
    showChosenForm();
    m_message->show();
}

void PairPane::showFrames(Comparison& comparison, const Both<SharedRun>& runs, const FramePair& frames)
{
    m_runs = runs;
    m_frames = frames;
    m_view->setPair(pairedListing(comparison, frames));
    const PairedListing& pair = m_view->pair();
    m_title->setText(displayText(pair.method().java()));
    for (const int side : {Old, New}) {
        fillChooser(side, pair);
        const auto& listing = pair.listings[side];
        // Why instructions are missing comes last, and matters most.
        m_notes[side]->setText(listing && !listing->notices.empty() ? displayText(listing->notices.back().text) : "");
        m_notes[side]->setVisible(!m_notes[side]->text().isEmpty());
    }
    m_message->hide();
    m_head->show();
    showChosenForm();
}

void PairPane::showChosenForm()
{
    const bool hasFrames = m_frames[Old] || m_frames[New];
    m_view->setVisible(hasFrames && m_forms->checkedId() == BytecodeForm);
    // The bytecode's row is the pane's place, also while it is hidden.
    Both<std::optional<int>> bcis;
    if (const int row = m_view->currentIndex().row(); row >= 0 && row < std::ssize(m_view->pair().rows)) {
        for (const int side : {Old, New}) {
            if (const auto& own = m_view->pair().rows[row].sides[side])
                bcis[side] = own->bci();
        }
    }
    for (const auto kind : {CodePair::Kind::Source, CodePair::Kind::Assembly}) {
        CodePair*& pair = m_codePairs[toIndex(kind)];
        const bool isShown = hasFrames && m_forms->checkedId() == static_cast<int>(kind);
        if (isShown && !pair) {
            pair = new CodePair(kind);
            static_cast<QBoxLayout*>(layout())->addWidget(pair, 1);
        }
        if (!pair)
            continue;
        pair->setVisible(isShown);
        pair->showFrames(isShown ? m_runs : Both<SharedRun>(), isShown ? m_frames : FramePair());
        pair->mark(bcis);
    }
}

void PairPane::fillChooser(int side, const PairedListing& pair)
{
    const JitLog& log = *pair.logs[side];
    auto& choices = m_choices[side];
    QComboBox* chooser = m_choosers[side];
    choices.clear();
    chooser->clear();
    chooser->setEnabled(m_frames[side].has_value());
    if (!m_frames[side])
        return chooser->addItem(displayText(pair.contexts[side]));
    choices = framesToOffer(log, *m_frames[side]);
    for (const FrameRef choice : choices) {
        const Compilation& compilation = log.compilation(choice.compilation);
        const auto remark = compilation.outcome != Outcome::Succeeded
                                ? std::string(OutcomeNames[toIndex(compilation.outcome)])
                            : compilation.time() == NoTime ? ""
                                                           : seconds(compilation.time());
        chooser->addItem(displayText(frameContext(log, choice) + (remark.empty() ? "" : " · " + remark)));
        if (choice == m_frames[side])
            chooser->setCurrentIndex(chooser->count() - 1);
    }
}

} // namespace jitlens
