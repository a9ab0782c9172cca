#pragma once

#include "app/window/main_window.h"
#include "views/code/bytecode_view.h"

class QAbstractItemView;

namespace jitlens::test {

// The real window, shown and active, with what a user would do to it. Failures throw.
class WindowDriver
{
public:
    WindowDriver();

    template <typename Widget>
    Widget& find(const QString& name = {}) const
    {
        auto* found = window.findChild<Widget*>(name);
        if (!found)
            throw std::runtime_error("The window has no " + name.toStdString());
        return *found;
    }

    // Each waits for the run. The first then shows the Code page.
    void open(const QString& path, const QString& method = {});
    void whileLoading(const std::function<void()>& start);

    // Waits until the page and its tables are filled.
    void showPage(const QString& name);
    void waitForPages() const;
    // Pressing and clicking wait for it too.
    void waitForMachineCode() const;

    // To whichever widget has the focus.
    void press(Qt::Key key, Qt::KeyboardModifiers modifiers = {});
    void type(const QString& text);
    void click(QAbstractItemView& view, const QModelIndex& index);
    void drop(const QString& path);
    // Opens the row's context menu, and picks the first action whose text holds the given one.
    void chooseFromMenu(QAbstractItemView& view, const QModelIndex& index, const QString& text);
    // Selects the first bytecode row that holds the text.
    void clickRow(const QString& text);

    BytecodeView& bytecode() const { return *find<QWidget>("code").findChild<BytecodeView*>(); }
    QString title() const;
    QString currentRow() const { return bytecode().currentIndex().data().toString(); }
    // The visible labels under a named widget.
    QString labelsIn(const QString& name) const;

    MainWindow window;
};

QModelIndex indexWith(const QAbstractItemView& view, const QString& text);

} // namespace jitlens::test
