#include "views/pages/filter_bar.h"

#include "views/common/theme.h"
#include "views/common/widgets.h"
#include "views/text/display_text.h"

#include <QBoxLayout>
#include <QLineEdit>
#include <QMenu>
#include <QRegularExpression>
#include <QToolButton>

namespace jitlens {

FilterBar::FilterBar()
    : m_text(new QLineEdit)
    , m_myCode(chip("filterMyCode", tr("My code"), tr("Leave out libraries and the JDK")))
    , m_mistake(plainLabel())
{
    setObjectName("filterBar");
    m_text->setObjectName("filter");
    m_text->setAccessibleName(tr("Filter"));
    m_text->setPlaceholderText(tr("Filter by name, or by terms such as tier:4 (Ctrl+L)"));
    m_text->setClearButtonEnabled(true);
    m_mistake->setObjectName("filterMistake");
    m_mistake->setWordWrap(true);
    m_mistake->hide();
    setFocusProxy(m_text);

    auto* terms = new QToolButton;
    terms->setText(tr("Terms"));
    terms->setToolTip(tr("Add a term to the filter"));
    terms->setIcon(glyphIcon(Glyph::Down));
    terms->setToolButtonStyle(Qt::ToolButtonTextBesideIcon);
    terms->setPopupMode(QToolButton::InstantPopup);
    terms->setMenu(new QMenu(terms));
    for (const FilterTerm& term : filterTerms()) {
        const auto word = displayText(term.name) + (term.valueName.empty() ? "" : ":");
        terms->menu()->addAction(word + u'\t' + displayText(term.help), this, [this, word] {
            m_text->setText((m_text->text() + u' ' + word).trimmed());
            m_text->setFocus();
        });
    }

    auto* row = new QHBoxLayout;
    row->addWidget(m_text, 1);
    row->addWidget(m_myCode);
    row->addWidget(terms);
    auto* layout = new QVBoxLayout(this);
    layout->setContentsMargins(8, 6, 8, 6);
    layout->addLayout(row);
    layout->addWidget(m_mistake);

    // Half a term is a mistake only once the typing stops.
    m_pause.setSingleShot(true);
    m_pause.setInterval(300);
    connect(&m_pause, &QTimer::timeout, this, &FilterBar::apply);
    connect(m_text, &QLineEdit::textChanged, &m_pause, qOverload<>(&QTimer::start));
    connect(m_text, &QLineEdit::returnPressed, this, &FilterBar::apply);
    connect(m_myCode, &QToolButton::clicked, this, [this](bool isOn) { setTerm("owner", isOn ? "owner:app" : ""); });
}

QString FilterBar::text() const
{
    return m_text->text();
}

void FilterBar::setTerm(const QString& term, const QString& text)
{
    const QRegularExpression old(QStringLiteral(R"((^|\s)%1(:\S*)?(?=\s|$))").arg(term));
    m_text->setText((m_text->text().remove(old) + u' ' + text).trimmed());
    apply();
}

void FilterBar::setTime(std::optional<Range> time)
{
    const auto inSeconds = [](Millis end) { return QString::number(static_cast<double>(end) / 1000, 'f', 3); };
    setTerm("time", time ? QStringLiteral("time:%1-%2").arg(inSeconds(time->from), inSeconds(time->to)) : QString());
}

void FilterBar::clear()
{
    m_text->clear();
    apply();
}

bool FilterBar::apply()
{
    m_pause.stop();
    try {
        const Filter filter = parseFilter(m_text->text().toStdString());
        m_mistake->hide();
        m_myCode->setChecked(filter.owners.count() == 1 && filter.owners[toIndex(Owner::App)]);
        if (std::exchange(m_filter, filter) != filter)
            emit changed();
        return true;
    } catch (const OptionError& error) {
        m_mistake->setText(displayText(error.what()));
        m_mistake->show();
        return false;
    }
}

} // namespace jitlens
