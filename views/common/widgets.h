#pragma once

#include "model/text/notice.h"

#include <QFrame>
#include <QLabel>

class QAction;
class QPushButton;
class QSplitter;
class QToolButton;
class QVBoxLayout;

// Small widgets that several pages use. None of them reads its text as HTML.
namespace jitlens {

QLabel* plainLabel(const QString& text = {}, bool isDim = false);
// Its text can be selected, and a long path in it does not widen the window.
QLabel* wrappedLabel(const QString& text, bool isDim = false);
QLabel* heading(const QString& text, double scale);
// A framed box. The text under its title can be empty.
QWidget* card(const QString& title, const QString& text, QLayout* content);
// Settings and tests know it by its name.
QAction* namedAction(QObject* parent, const char* name, const QString& text, const QList<QKeySequence>& keys);
QPushButton* linkButton(const QString& text);
QToolButton* toolButton(QAction* action);
// A small switch.
QToolButton* chip(const QString& name, const QString& text, const QString& tooltip);
// Stands in place of a view that has nothing to show.
QLabel* paneMessage();
// A strip of controls at the top of a view. Its layout takes further lines.
QFrame* toolRow(const QList<QWidget*>& widgets, QWidget* growing);
// Lays a widget out as a column.
void fill(QWidget* container, const QList<QWidget*>& widgets, QWidget* growing);
// Widgets one above the other with no gaps. One of them takes the spare height.
QWidget* column(const QList<QWidget*>& widgets, QWidget* growing);
// Each widget with its share of the room. The window remembers a splitter's sizes by its name.
QSplitter* splitter(const QString& name, Qt::Orientation orientation, const QList<std::pair<QWidget*, int>>& shares);

// One line that gives way when there is no room, and then has its text as a tooltip.
class ElidedLabel : public QLabel
{
    Q_OBJECT

public:
    explicit ElidedLabel(Qt::TextElideMode mode = Qt::ElideRight);

    QSize minimumSizeHint() const override { return {0, QLabel::minimumSizeHint().height()}; }

protected:
    bool event(QEvent* event) override;
    void paintEvent(QPaintEvent* event) override;

private:
    Qt::TextElideMode m_mode;
};

// Messages in the flow of a page, each with an optional button.
class Banners : public QWidget
{
    Q_OBJECT

public:
    struct Message
    {
        QString text;
        bool warns = false;
        QAction* remedy = nullptr;
        bool isDismissible = false;
    };

    Banners();

    void add(const Message& message);
    // With the action beside those that a path would cure.
    void add(const std::vector<Notice>& notices, QAction* addPath);
    void clear();

private:
    QVBoxLayout* m_layout;
};

} // namespace jitlens
