#pragma once

#include "model/queries/place_query.h"
#include "views/jobs/background_job.h"
#include "views/tables/column_widths.h"
#include "views/tables/table_model.h"

#include <QWidget>

class QLabel;
class QLineEdit;
class QTableView;

namespace jitlens {

class ElidedLabel;

// Any table: sortable, searchable and exportable. Enter or a double click goes to a row's code.
class TableView : public QWidget
{
    Q_OBJECT

public:
    TableView();

    // A newer table of the same title keeps the user's order, search and place.
    void setTable(Table table);
    const Table& table() const { return *m_table; }
    QTableView& rows() const { return *m_view; }
    // As the table counts it, whatever the order on screen.
    std::optional<std::size_t> currentRow() const;
    bool isBusy() const { return m_arranging.isRunning(); }
    // In the format of the path's ending, as it is arranged.
    void exportTo(const QString& path);
    // Colours each row's first cell.
    void setInks(std::function<Ink(std::size_t row)> inkOfRow);
    // By their keys. They stand last, and only they may need scrolling.
    void setMinorColumns(std::set<std::string> keys) { m_minorColumns = std::move(keys); }
    // For a table whose rows are not of the window's run.
    using PlaceFinder = std::function<PlaceInSource(const Location& location)>;
    void setPlaceFinder(PlaceFinder findPlace) { m_findPlace = std::move(findPlace); }
    // For a table that is a part of something larger.
    void setExporter(const QString& formats, std::function<void(const QString& path)> write);

signals:
    void locationChosen(const jitlens::Location& location);
    // By the user.
    void rowSelected(const std::optional<jitlens::Location>& location);
    void problemFound(const QString& message);

protected:
    bool eventFilter(QObject* watched, QEvent* event) override;

private:
    void sortBy(int column);
    void rearrange();
    void showArranged(ArrangedTable content);
    void measureColumns();
    void putMinorColumnsLast();
    void fitColumns();
    std::optional<PlaceInSource> currentPlace() const;
    std::optional<Location> locationAt(const QModelIndex& index) const;
    void activate(const QModelIndex& index);
    void copySelection() const;

    std::shared_ptr<const Table> m_table = std::make_shared<const Table>();
    Arrangement m_arrangement;
    BackgroundJob m_arranging{tr("This table does not fit into the machine's memory. Narrow it with a filter.")};
    bool m_isOutdated = false;
    std::set<std::string> m_minorColumns;
    // What each column's cells need. Empty once the user has set a width.
    std::vector<ColumnWidth> m_widths;
    PlaceFinder m_findPlace;
    TableModel* m_model;
    QLabel* m_title;
    ElidedLabel* m_count;
    QLineEdit* m_search;
    QLabel* m_note;
    QLabel* m_whyEmpty;
    QTableView* m_view;
};

} // namespace jitlens
