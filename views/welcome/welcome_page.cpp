#include "views/welcome/welcome_page.h"

#include "model/log/vm_info.h"
#include "views/common/theme.h"
#include "views/common/widgets.h"
#include "views/text/display_text.h"

#include <QAction>
#include <QBoxLayout>
#include <QClipboard>
#include <QDir>
#include <QGuiApplication>
#include <QLineEdit>
#include <QPushButton>

namespace jitlens {
namespace {

QLayout* flagsRow()
{
    auto* flags = new QLineEdit(displayText(LoggingFlags));
    flags->setReadOnly(true);
    flags->setFont(codeFont(flags->font()));
    flags->setFocusPolicy(Qt::ClickFocus);
    auto* copy = new QPushButton(WelcomePage::tr("Copy"));
    QObject::connect(copy, &QPushButton::clicked, copy, [copy, flags] {
        QGuiApplication::clipboard()->setText(flags->text());
        copy->setText(WelcomePage::tr("Copied"));
    });
    auto* row = new QHBoxLayout;
    row->addWidget(flags, 1);
    row->addWidget(copy);
    return row;
}

} // namespace

WelcomePage::WelcomePage(const Actions& actions, const QStringList& samples)
    : m_recent(new QVBoxLayout)
{
    auto* logo = new QLabel;
    logo->setPixmap(QIcon(":/icons/jitlens.svg").pixmap(QSize(56, 56), devicePixelRatioF()));
    auto* names = new QVBoxLayout;
    names->setSpacing(0);
    names->addWidget(heading("JITLens", 2));
    names->addWidget(plainLabel(tr("See what the JVM's JIT compilers did with your code, and why."), true));
    auto* title = new QHBoxLayout;
    title->addWidget(logo);
    title->addLayout(names, 1);

    auto* openButton = new QPushButton(tr("Open a Log…"));
    connect(openButton, &QPushButton::clicked, actions.open, &QAction::trigger);
    auto* openRow = new QHBoxLayout;
    openRow->addWidget(openButton);
    if (!samples.isEmpty()) {
        openRow->addSpacing(12);
        openRow->addWidget(plainLabel(tr("or try a sample:"), true));
    }
    for (const auto& sample : samples)
        openRow->addWidget(link(QFileInfo(sample).baseName().replace("jdk", "JDK "), sample));
    openRow->addStretch();
    auto* moreRow = new QHBoxLayout;
    for (const auto& [text, action] : {std::pair(tr("Run and record a program from here"), actions.record),
                                       {tr("Try code in the sandbox"), actions.sandbox},
                                       {tr("Scan classes without a log"), actions.scan}}) {
        auto* button = linkButton(text);
        connect(button, &QPushButton::clicked, action, &QAction::trigger);
        moreRow->addWidget(button);
    }
    moreRow->addStretch();

    m_recent->setSpacing(0);
    m_recentCard = card(tr("Recent logs"), {}, m_recent);
    auto* content = new QWidget;
    content->setMaximumWidth(fontMetrics().averageCharWidth() * 104);
    auto* cards = new QVBoxLayout(content);
    cards->setSpacing(14);
    cards->addStretch(2);
    cards->addLayout(title);
    cards->addWidget(card(tr("1. Run your program with these flags"),
                          tr("The JVM writes hotspot_pid<N>.log. To get CPU samples and machine code too, put "
                             "\"jitlens record\" before your command instead."),
                          flagsRow()));
    cards->addWidget(card(tr("2. Open the log"),
                          tr("Or drop it on this window. JITLens finds your classes and sources from the log."),
                          openRow));
    cards->addWidget(m_recentCard);
    cards->addLayout(moreRow);
    cards->addStretch(3);

    setFrameShape(QFrame::NoFrame);
    setWidgetResizable(true);
    auto* page = new QWidget;
    auto* layout = new QHBoxLayout(page);
    layout->addStretch();
    layout->addWidget(content, 100);
    layout->addStretch();
    setWidget(page);
    setFocusProxy(openButton);
}

void WelcomePage::setRecentLogs(const QStringList& paths)
{
    constexpr int mostShown = 5;
    while (const std::unique_ptr<QLayoutItem> item{m_recent->takeAt(0)})
        item->widget()->deleteLater();
    for (const auto& path : paths.mid(0, mostShown)) {
        const auto text = fontMetrics().elidedText(displayLines(QDir::toNativeSeparators(path)), Qt::ElideMiddle,
                                                   fontMetrics().averageCharWidth() * 85);
        m_recent->addWidget(link(text, path));
    }
    m_recentCard->setVisible(!paths.isEmpty());
}

QWidget* WelcomePage::link(const QString& text, const QString& path)
{
    auto* button = linkButton(text);
    connect(button, &QPushButton::clicked, this, [this, path] { emit logChosen(path); });
    return button;
}

} // namespace jitlens
