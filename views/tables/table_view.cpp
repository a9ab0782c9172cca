#include "views/tables/table_view.h"

#include "model/text/wording.h"
#include "views/common/export_button.h"
#include "views/common/theme.h"
#include "views/common/widgets.h"
#include "views/export/table_output.h"
#include "views/places/place_menu.h"
#include "views/text/display_text.h"

#include <QApplication>
#include <QBoxLayout>
#include <QClipboard>
#include <QHeaderView>
#include <QKeyEvent>
#include <QLineEdit>
#include <QMenu>
#include <QScrollBar>
#include <QTableView>
#include <QToolButton>

#include <sstream>

namespace jitlens {

TableView::TableView()
    : m_model(new TableModel(this))
    , m_title(plainLabel())
    , m_count(new ElidedLabel)
    , m_search(new QLineEdit)
    , m_note(plainLabel({}, true))
    , m_whyEmpty(paneMessage())
    , m_view(new QTableView)
{
    m_title->setProperty("strong", true);
    m_title->setMinimumWidth(40);
    m_count->setProperty("dim", true);
    m_search->setPlaceholderText(tr("Search rows"));
    m_search->setClearButtonEnabled(true);
    m_search->setMaximumWidth(fontMetrics().averageCharWidth() * 28);
    m_note->setWordWrap(true);
    auto* save =
        exportButton(tr("CSV (*.csv);;JSON (*.json);;Text (*.txt)"), [this](const QString& path) { exportTo(path); });
    auto* head = toolRow({m_title, m_count, m_search, save}, m_count);
    head->layout()->addWidget(m_note);

    m_view->setModel(m_model);
    m_view->setItemDelegate(new TableDelegate(this));
    m_view->setShowGrid(false);
    m_view->setTabKeyNavigation(false);
    m_view->setSelectionBehavior(QAbstractItemView::SelectRows);
    m_view->setHorizontalScrollMode(QAbstractItemView::ScrollPerPixel);
    m_view->verticalHeader()->hide();
    m_view->verticalHeader()->setDefaultSectionSize(fontMetrics().height() + 8);
    m_view->horizontalHeader()->setHighlightSections(false);
    m_view->horizontalHeader()->setStretchLastSection(true);
    m_view->installEventFilter(this);
    m_view->viewport()->installEventFilter(this);
    offerPlaceMenu(
        *m_view, [this] { return currentPlace(); },
        [this](QMenu& menu) {
            if (m_view->selectionModel()->hasSelection())
                menu.addAction(tr("&Copy Rows"), this, &TableView::copySelection);
        });
    setFocusProxy(m_view);
    m_whyEmpty->hide();
    m_whyEmpty->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Expanding);
    fill(this, {head, m_view, m_whyEmpty}, m_view);

    // A click on a header sorts. The view would select the whole column.
    disconnect(m_view->horizontalHeader(), &QHeaderView::sectionPressed, m_view, nullptr);
    connect(m_view->horizontalHeader(), &QHeaderView::sectionClicked, this, &TableView::sortBy);
    connect(m_view->horizontalHeader(), &QHeaderView::sectionResized, this, [this] {
        const bool isDragged =
            m_view->horizontalHeader()->underMouse() && QApplication::mouseButtons() == Qt::LeftButton;
        if (isDragged)
            m_widths.clear();
    });
    connect(m_view, &QTableView::activated, this, &TableView::activate);
    connect(m_view->selectionModel(), &QItemSelectionModel::currentRowChanged, this, [this](const QModelIndex& index) {
        if (index.isValid())
            emit rowSelected(locationAt(index));
    });
    connect(m_search, &QLineEdit::textChanged, this, [this](const QString& text) {
        m_arrangement.search = text.toStdString();
        rearrange();
    });
    connect(&m_arranging, &BackgroundJob::failed, this, &TableView::problemFound);
    connect(&m_arranging, &BackgroundJob::ended, this, [this] {
        if (std::exchange(m_isOutdated, false))
            rearrange();
    });
}

void TableView::setTable(Table table)
{
    const bool isOther = table.title != m_table->title || table.columns.size() != m_table->columns.size();
    m_table = std::make_shared<const Table>(std::move(table));
    if (isOther) {
        const QSignalBlocker quiet(m_search);
        m_search->clear();
        m_arrangement = {};
        m_model->setContent({});
    }
    m_title->setText(displayText(m_table->title));
    m_note->setText(displayText(m_table->note));
    m_note->setVisible(!m_table->note.empty() && m_table->rowCount > 0);
    rearrange();
}

std::optional<std::size_t> TableView::currentRow() const
{
    const QModelIndex index = m_view->currentIndex();
    const ArrangedTable& content = m_model->content();
    return index.isValid() && content.table == m_table ? std::optional<std::size_t>(content.rows[index.row()])
                                                       : std::nullopt;
}

void TableView::sortBy(int column)
{
    const bool isAgain = std::exchange(m_arrangement.sortColumn, column) == column;
    m_arrangement.isDescending = isAgain ? !m_arrangement.isDescending : m_model->content().isNumeric[column];
    m_view->scrollToTop();
    m_view->setCurrentIndex({});
    rearrange();
}

void TableView::rearrange()
{
    constexpr std::size_t fewRows = 2000;
    if (isBusy()) {
        m_isOutdated = true;
    } else if (m_table->rowCount <= fewRows) {
        showArranged(arrange(m_table, m_arrangement));
    } else {
        m_arranging.start([this, table = m_table, arrangement = m_arrangement](BackgroundJob::Progress& /*progress*/) {
            return [this, arranged = arrange(table, arrangement)]() mutable {
                if (arranged.table == m_table)
                    showArranged(std::move(arranged));
            };
        });
    }
}

void TableView::showArranged(ArrangedTable content)
{
    const bool isFirst = m_model->rowCount() == 0;
    const int current = m_view->currentIndex().row();
    const auto identity = current >= 0 ? m_model->identityOf(current) : std::vector<Value>();
    const int scrolled = m_view->verticalScrollBar()->value();
    const auto shown = std::ssize(content.rows);
    const auto total = static_cast<std::int64_t>(m_table->rowCount);
    m_model->setContent(std::move(content));
    if (isFirst)
        measureColumns();
    putMinorColumnsLast();
    fitColumns();

    if (const QSignalBlocker quiet(this); current >= 0)
        m_view->selectRow(m_model->rowWith(identity, current));
    m_view->verticalScrollBar()->setValue(scrolled);
    m_count->setText(total == 0 ? ""
                                : displayText((shown < total ? grouped(shown) + " of " : "") + counted(total, "row")));
    m_whyEmpty->setText(total > 0 ? tr("No row matches your search.") : displayText(m_table->whyEmpty));
    m_view->setVisible(shown > 0);
    m_whyEmpty->setVisible(shown == 0);
}

void TableView::measureColumns()
{
    constexpr int sampledRows = 60;
    constexpr int padding = 2 * TableDelegate::Padding + 2;
    m_widths.clear();
    const QFontMetrics metrics = m_view->fontMetrics();
    for (int column = 0; column < m_model->columnCount(); ++column) {
        // The header keeps room for its arrow.
        int width =
            metrics.horizontalAdvance(m_model->headerData(column, Qt::Horizontal, Qt::DisplayRole).toString() + " ▾");
        for (int sample = 0; sample < std::min(m_model->rowCount(), sampledRows); ++sample) {
            const int row = sample < sampledRows / 2 ? sample : m_model->rowCount() - 1 - (sample - sampledRows / 2);
            width = std::max(width, metrics.horizontalAdvance(m_model->index(row, column).data().toString()));
        }
        const int least = m_table->columns[column].hasBar ? 12 : 3;
        width = std::clamp(width, least * metrics.averageCharWidth(), 46 * metrics.averageCharWidth());
        const int narrowest = m_model->content().isNumeric[column] ? width : 26 * metrics.averageCharWidth();
        m_widths.push_back({width + padding, narrowest + padding});
    }
    m_view->horizontalHeader()->setStretchLastSection(m_model->columnCount() > 0
                                                      && !m_model->content().isNumeric.back());
}

void TableView::putMinorColumnsLast()
{
    QHeaderView* header = m_view->horizontalHeader();
    const auto& columns = m_model->content().table->columns;
    for (int column = 0; column < m_model->columnCount(); ++column) {
        if (m_minorColumns.contains(columns[column].key))
            header->moveSection(header->visualIndex(column), header->count() - 1);
    }
}

void TableView::fitColumns()
{
    // A copy, since the signal of a new width can clear them.
    const std::vector<ColumnWidth> widths = m_widths;
    if (std::ssize(widths) != m_model->columnCount())
        return;
    const auto isMinor = [&](std::size_t column) {
        return m_minorColumns.contains(m_model->content().table->columns[column].key);
    };
    std::vector<ColumnWidth> major;
    for (std::size_t column = 0; column < widths.size(); ++column) {
        if (!isMinor(column))
            major.push_back(widths[column]);
    }
    // Where scrolling is needed anyway, cut names would only add to it.
    const int room = m_view->viewport()->width();
    if (!m_minorColumns.empty() || leastWidthOf(major) <= room)
        squeezeColumns(major, room);
    auto squeezed = major.begin();
    for (std::size_t column = 0; column < widths.size(); ++column)
        m_view->setColumnWidth(static_cast<int>(column), isMinor(column) ? widths[column].width : (squeezed++)->width);
}

std::optional<PlaceInSource> TableView::currentPlace() const
{
    const auto location = m_view->currentIndex().isValid() ? locationAt(m_view->currentIndex()) : std::nullopt;
    if (location && m_findPlace)
        return m_findPlace(*location);
    return placeInWindow(*this, location);
}

std::optional<Location> TableView::locationAt(const QModelIndex& index) const
{
    const ArrangedTable& content = m_model->content();
    return content.table->location ? content.table->location(content.rows[index.row()]) : std::nullopt;
}

void TableView::activate(const QModelIndex& index)
{
    if (const auto location = locationAt(index))
        emit locationChosen(*location);
}

void TableView::copySelection() const
{
    RowOrder rows;
    for (const QItemSelectionRange& range : m_view->selectionModel()->selection()) {
        for (int row = range.top(); row <= range.bottom(); ++row)
            rows.push_back(m_model->content().rows[row]);
    }
    std::ostringstream text;
    writeTable(text, DataFormat::Text, *m_model->content().table, rows);
    QApplication::clipboard()->setText(QString::fromStdString(text.str()));
}

void TableView::exportTo(const QString& path)
{
    const auto format = dataFormatOf(path);
    writeInBackground(this, path, [format, content = m_model->content()](std::ostream& out) {
        writeTable(out, format, *content.table, content.rows);
    });
}

void TableView::setInks(std::function<Ink(std::size_t row)> inkOfRow)
{
    static_cast<TableDelegate*>(m_view->itemDelegate())->inkOfRow = std::move(inkOfRow);
}

void TableView::setExporter(const QString& formats, std::function<void(const QString& path)> write)
{
    auto* before = findChild<QToolButton*>("exportButton");
    delete before->parentWidget()->layout()->replaceWidget(before, exportButton(formats, std::move(write)));
    delete before;
}

bool TableView::eventFilter(QObject* watched, QEvent* event)
{
    if (event->type() == QEvent::Resize && watched == m_view->viewport())
        fitColumns();
    if (event->type() != QEvent::KeyPress && event->type() != QEvent::ShortcutOverride)
        return QWidget::eventFilter(watched, event);
    const auto* key = static_cast<QKeyEvent*>(event);
    if (!key->matches(QKeySequence::Copy) && !key->matches(QKeySequence::Find))
        return QWidget::eventFilter(watched, event);
    event->accept();
    if (event->type() == QEvent::KeyPress)
        key->matches(QKeySequence::Copy) ? copySelection() : m_search->setFocus();
    return true;
}

} // namespace jitlens
