#include "tests/support/window_driver.h"

#include "tests/support/registry.h"
#include "views/code/code_panes.h"
#include "views/pages/page.h"
#include "views/tables/table_view.h"

#include <QAction>
#include <QApplication>
#include <QContextMenuEvent>
#include <QDropEvent>
#include <QLabel>
#include <QMenu>
#include <QMimeData>
#include <QSignalSpy>
#include <QTest>

#include <algorithm>

namespace jitlens::test {

namespace {

void waitWhile(const std::function<bool()>& isBusy)
{
    if (!isBusy())
        return;
    const QDeadlineTimer patience(Patience);
    while (isBusy()) {
        if (patience.hasExpired())
            throw std::runtime_error("A page is never filled");
        QTest::qWait(1);
    }
    QCoreApplication::processEvents();
}

} // namespace

WindowDriver::WindowDriver()
{
    window.resize(1300, 850);
    window.show();
    if (!QTest::qWaitForWindowActive(&window))
        throw std::runtime_error("The window does not become active");
}

void WindowDriver::open(const QString& path, const QString& method)
{
    whileLoading([&] { window.openLog(path, method); });
    showPage("code");
}

void WindowDriver::showPage(const QString& name)
{
    find<QAction>("show_" + name).trigger();
    waitForPages();
}

void WindowDriver::waitForPages() const
{
    const auto isBusy = [](const auto& views) {
        return std::ranges::any_of(views, [](const auto* view) { return view->isVisible() && view->isBusy(); });
    };
    waitWhile([&] { return isBusy(window.findChildren<Page*>()) || isBusy(window.findChildren<TableView*>()); });
    waitForMachineCode();
}

void WindowDriver::waitForMachineCode() const
{
    QCoreApplication::processEvents();
    waitWhile([this] { return find<CodePanes>().isDecoding(); });
}

void WindowDriver::whileLoading(const std::function<void()>& start)
{
    QSignalSpy shown(&window, &MainWindow::runShown);
    start();
    if (shown.isEmpty() && !shown.wait(Patience))
        throw std::runtime_error("No run was shown: " + labelsIn("warnings").toStdString());
    window.activateWindow();
    std::ignore = QTest::qWaitForWindowActive(&window);
    waitForMachineCode();
}

void WindowDriver::press(Qt::Key key, Qt::KeyboardModifiers modifiers)
{
    QTest::keyClick(window.windowHandle(), key, modifiers);
    waitForMachineCode();
}

void WindowDriver::type(const QString& text)
{
    QTest::keyClicks(window.focusWidget(), text);
}

void WindowDriver::click(QAbstractItemView& view, const QModelIndex& index)
{
    view.scrollTo(index);
    QTest::mouseClick(view.viewport(), Qt::LeftButton, {}, view.visualRect(index).center());
    waitForMachineCode();
}

void WindowDriver::chooseFromMenu(QAbstractItemView& view, const QModelIndex& index, const QString& text)
{
    view.scrollTo(index);
    const QPoint place = view.visualRect(index).center();
    QTest::mouseClick(view.viewport(), Qt::RightButton, {}, place);
    QContextMenuEvent event(QContextMenuEvent::Mouse, place, view.viewport()->mapToGlobal(place));
    QCoreApplication::sendEvent(view.viewport(), &event);
    auto* menu = qobject_cast<QMenu*>(QApplication::activePopupWidget());
    if (!menu)
        throw std::runtime_error("The row has no menu");
    QStringList offered;
    for (QAction* action : menu->actions()) {
        offered += action->text().remove(u'&');
        if (offered.back().contains(text)) {
            menu->close();
            action->trigger();
            return waitForMachineCode();
        }
    }
    menu->close();
    throw std::runtime_error("The menu lacks " + text.toStdString() + ": " + offered.join(", ").toStdString());
}

void WindowDriver::drop(const QString& path)
{
    QMimeData files;
    files.setUrls({QUrl::fromLocalFile(path)});
    // Qt 6.12 wants a QPointF, which 6.4 does not take.
    QT_IGNORE_DEPRECATIONS(QDragEnterEvent enter(QPoint(9, 9), Qt::CopyAction, &files, Qt::LeftButton, {});)
    QDropEvent drop(QPointF(9, 9), Qt::CopyAction, &files, Qt::LeftButton, {});
    QCoreApplication::sendEvent(&window, &enter);
    QCoreApplication::sendEvent(&window, &drop);
}

void WindowDriver::clickRow(const QString& text)
{
    click(bytecode(), indexWith(bytecode(), text));
}

QString WindowDriver::title() const
{
    return find<QLabel>("methodTitle").text();
}

QString WindowDriver::labelsIn(const QString& name) const
{
    QString text;
    for (const auto* label : find<QWidget>(name).findChildren<QLabel*>())
        text += label->isVisible() ? label->text() + u'\n' : "";
    return text;
}

QModelIndex indexWith(const QAbstractItemView& view, const QString& text)
{
    const auto found = view.model()->match(view.model()->index(0, 0), Qt::DisplayRole, text, 1,
                                           Qt::MatchContains | Qt::MatchCaseSensitive | Qt::MatchRecursive);
    if (found.isEmpty())
        throw std::runtime_error("No row holds " + text.toStdString());
    return found.front();
}

} // namespace jitlens::test
