#include "views/code/pane_frame.h"

#include "model/analysis/compilation_text.h"
#include "model/assembly/missing_code.h"
#include "views/common/theme.h"
#include "views/text/display_text.h"

#include <QAction>
#include <QBoxLayout>
#include <QClipboard>
#include <QGuiApplication>
#include <QPushButton>
#include <QScrollArea>
#include <QToolButton>

namespace jitlens {
PaneFrame::PaneFrame(const QString& title, QWidget* view, QAction* addPlaces)
    : m_addPlaces(addPlaces)
    , m_subtitle(new ElidedLabel)
    , m_notices(new Banners)
    , m_view(view)
    , m_message(new QScrollArea)
{
    setObjectName(view->objectName() + "Pane");
    auto* strip = new QFrame;
    strip->setObjectName("paneTitle");
    strip->setFixedHeight(fontMetrics().height() + 12);
    auto* name = plainLabel(title);
    name->setProperty("strong", true);
    m_subtitle->setProperty("dim", true);
    m_subtitle->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred);
    m_titleRow = new QHBoxLayout(strip);
    m_titleRow->setContentsMargins(8, 0, 4, 0);
    m_titleRow->addWidget(name);
    m_titleRow->addWidget(m_subtitle, 1);

    m_message->setWidgetResizable(true);
    m_message->setFrameShape(QFrame::NoFrame);
    m_message->setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    m_message->hide();
    auto* layout = new QVBoxLayout(this);
    layout->setContentsMargins({});
    layout->setSpacing(0);
    layout->addWidget(strip);
    layout->addWidget(m_notices);
    layout->addWidget(view, 1);
    layout->addWidget(m_message, 1);
    setFocusProxy(view);
}

void PaneFrame::addButton(QAction* action)
{
    m_titleRow->addWidget(toolButton(action));
}

void PaneFrame::addGraph(QWidget* graph, QAction* toggle)
{
    addButton(toggle);
    graph->hide();
    static_cast<QVBoxLayout*>(layout())->addWidget(graph, 1);
    connect(toggle, &QAction::toggled, this, [this, graph, rows = m_view](bool showsGraph) {
        QWidget* before = std::exchange(m_view, showsGraph ? graph : rows);
        if (before->isHidden())
            return;
        m_view->show();
        setFocusProxy(m_view);
        setFocus();
        before->hide();
    });
}

void PaneFrame::setSubtitle(const QString& text, const QString& tooltip)
{
    m_subtitle->setText(text);
    m_subtitle->setToolTip(tooltip);
}

void PaneFrame::showView(const std::vector<Notice>& notices)
{
    m_notices->clear();
    m_notices->add(notices, m_addPlaces);
    const bool hadFocus = m_message->hasFocus();
    m_view->show();
    setFocusProxy(m_view);
    if (hadFocus)
        setFocus();
    m_message->hide();
}

QVBoxLayout* PaneFrame::startMessage(const std::string& text)
{
    m_notices->clear();
    // Later, since one of its own links can be what led here.
    if (QWidget* old = m_message->takeWidget())
        old->deleteLater();
    auto* page = new QFrame;
    page->setObjectName("paneMessage");
    auto* layout = new QVBoxLayout(page);
    layout->setContentsMargins(14, 14, 14, 14);
    layout->setAlignment(Qt::AlignTop);
    layout->addWidget(wrappedLabel(displayText(text)));
    m_message->setWidget(page);

    const bool hadFocus = m_view->hasFocus();
    m_message->show();
    setFocusProxy(m_message);
    if (hadFocus)
        setFocus();
    m_view->hide();
    return layout;
}

void PaneFrame::showReason(const Notice& notice)
{
    auto* layout = startMessage(notice.text);
    if (notice.kind != Notice::Kind::NeedsPath || !m_addPlaces)
        return;
    auto* button = new QPushButton(m_addPlaces->iconText());
    connect(button, &QPushButton::clicked, m_addPlaces, &QAction::trigger);
    layout->addWidget(button, 0, Qt::AlignLeft);
}

void PaneFrame::showMissing(const JitLog& log, const MissingCode& missing)
{
    auto* layout = startMessage(missing.reason);
    for (const FrameRef place : missing.places) {
        auto* link = linkButton(displayText(placeText(log, place)));
        link->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Fixed);
        connect(link, &QPushButton::clicked, this, [this, place] { emit placeChosen(place); });
        layout->addWidget(link);
    }
    if (missing.flags.empty())
        return;
    const auto flags = QString::fromStdString(missing.flags);
    auto* shown = wrappedLabel(QString(flags).replace(" -", "\n-").replace(" '-", "\n'-"));
    shown->setObjectName("card");
    shown->setMargin(8);
    shown->setFont(codeFont(font()));
    auto* copy = new QPushButton(tr("Copy Flags"));
    copy->setObjectName("copyCodeFlags");
    connect(copy, &QPushButton::clicked, this, [flags] { QGuiApplication::clipboard()->setText(flags); });
    layout->addWidget(plainLabel(tr("Run with:"), true));
    layout->addWidget(shown);
    layout->addWidget(copy, 0, Qt::AlignLeft);
}

} // namespace jitlens
