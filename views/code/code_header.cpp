#include "views/code/code_header.h"

#include "model/analysis/compilation_text.h"
#include "model/log/method_history.h"
#include "model/queries/listing_query.h"
#include "model/text/wording.h"
#include "views/text/display_text.h"

#include <QAbstractItemView>
#include <QBoxLayout>
#include <QComboBox>
#include <QToolButton>

#include <algorithm>

namespace jitlens {
namespace {

std::string choiceText(const JitLog& log, FrameRef choice)
{
    const Compilation& compilation = log.compilation(choice.compilation);
    auto text = compilationLabel(compilation);
    if (choice.frame != FrameId::Root)
        return text + ", inlined into " + log.name(compilation.method).brief();
    if (const Millis time = std::max({compilation.queued, compilation.started, compilation.installed}); time != NoTime)
        text += " · " + seconds(time);
    if (const int deopts = log.deoptimisationsOf(choice.compilation); deopts > 0)
        text += " · " + counted(deopts, "deopt");
    return compilation.isOfAnotherClass ? text + " · another class" : text;
}

} // namespace

CodeHeader::CodeHeader(QAction* back, QAction* forward, const QList<QAction*>& paneToggles, QAction* exportListing)
    : m_package(new ElidedLabel(Qt::ElideLeft))
    , m_title(new ElidedLabel)
    , m_chooser(new QComboBox)
    , m_life(new ElidedLabel)
    , m_heat(new ElidedLabel)
{
    setObjectName("codeHeader");
    m_title->setObjectName("methodTitle");
    QFont titleFont = font();
    titleFont.setPointSizeF(titleFont.pointSizeF() * 1.2);
    titleFont.setWeight(QFont::DemiBold);
    m_title->setFont(titleFont);
    for (auto* label : {m_package, m_life})
        label->setProperty("dim", true);
    // The package gives way before the method does.
    m_package->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred);
    m_chooser->setObjectName("compilationChooser");
    m_chooser->setAccessibleName(tr("Compilation"));
    m_chooser->setSizeAdjustPolicy(QComboBox::AdjustToContents);
    m_chooser->setMinimumWidth(fontMetrics().averageCharWidth() * 16);
    m_life->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred);
    m_heat->setObjectName("heatSummary");
    m_heat->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred);
    m_chooser->setMaxVisibleItems(20);
    auto* exportButton = toolButton(exportListing);
    exportButton->setToolButtonStyle(Qt::ToolButtonTextBesideIcon);

    auto* top = new QHBoxLayout;
    top->addWidget(toolButton(back));
    top->addWidget(toolButton(forward));
    top->addWidget(m_title);
    top->addWidget(m_package, 1);
    for (QAction* toggle : paneToggles) {
        auto* chip = toolButton(toggle);
        chip->setProperty("chip", true);
        top->addWidget(chip);
    }
    top->addWidget(exportButton);
    auto* compilation = new QHBoxLayout;
    compilation->addWidget(m_chooser);
    compilation->addWidget(m_life, 1);
    auto* layout = new QVBoxLayout(this);
    layout->setContentsMargins(8, 6, 8, 6);
    layout->setSpacing(3);
    layout->addLayout(top);
    layout->addLayout(compilation);
    layout->addWidget(m_heat);
    top->setSpacing(6);
    compilation->setSpacing(8);

    connect(m_chooser, &QComboBox::activated, this, [this](int index) { emit frameChosen(m_choices[index]); });
}

void CodeHeader::showListing(const Run& run, const SampledListing& sampled)
{
    const JitLog& log = run.log();
    const Listing& listing = *sampled.listing;
    clear();
    m_heat->setText(displayText(sampled.summary));
    m_heat->setVisible(!sampled.summary.empty());
    m_title->setText(displayText(listing.method.java()));
    m_package->setText(displayText(packageOf(listing.method.holder)));
    if (!listing.frame) {
        m_chooser->addItem(tr("Not compiled"));
        return;
    }
    const bool isInlined = listing.frame->frame != FrameId::Root;
    m_life->setText(displayText(isInlined ? frameContext(log, listing.frame)
                                          : compilationLife(log, log.compilation(listing.frame->compilation))));

    m_choices = framesToOffer(log, *listing.frame);
    const auto best = bestFrame(log, log.frame(*listing.frame).method);
    QStringList texts;
    for (const FrameRef choice : m_choices) {
        const bool isBest = choice == best && log.compilation(choice.compilation).outcome == Outcome::Succeeded;
        auto text = choiceText(log, choice) + (isBest ? " · best" : "");
        if (const auto samples = samplesIn(run, choice); samples > 0)
            text += " · " + shareAndCountText(samples, run.heat()->javaSamples());
        texts += displayText(text);
    }
    m_chooser->addItems(texts);
    m_chooser->setCurrentIndex(static_cast<int>(std::ranges::find(m_choices, *listing.frame) - m_choices.begin()));
    m_chooser->view()->setMinimumWidth(m_chooser->view()->sizeHintForColumn(0) + 2 * fontMetrics().height());
    m_chooser->setEnabled(true);
}

void CodeHeader::clear()
{
    for (auto* label : {m_package, m_title, m_life})
        label->clear();
    m_heat->hide();
    m_choices.clear();
    m_chooser->clear();
    m_chooser->setEnabled(false);
}

void CodeHeader::openChooser()
{
    if (m_chooser->isEnabled())
        m_chooser->showPopup();
}

} // namespace jitlens
