#include "views/export/chart_output.h"

#include "model/profile/heat.h"
#include "views/paint/ink_color.h"
#include "views/text/display_text.h"

#include <QBuffer>
#include <QImage>
#include <QPainter>
#include <QSvgGenerator>

namespace jitlens {
namespace {

constexpr int PictureWidth = 1200;
constexpr int PictureMargin = 12;

QFont pictureFont()
{
    QFont font;
    font.setPixelSize(13);
    return font;
}

QColor pictureColor(Ink ink)
{
    return colorIn(false, ink);
}

void writePicture(std::ostream& out, ChartFormat format, const std::string& title, int height,
                  const std::function<void(QPainter&)>& paint)
{
    const int titleHeight = format == ChartFormat::InlineSvg ? 0 : 32;
    const QRect whole(0, 0, PictureWidth, height + titleHeight);
    const auto paintOn = [&](QPaintDevice& device) {
        QPainter painter(&device);
        painter.fillRect(whole, pictureColor(Ink::Base));
        QFont bold = pictureFont();
        bold.setBold(true);
        painter.setFont(bold);
        painter.setPen(pictureColor(Ink::Text));
        if (titleHeight > 0)
            painter.drawText(PictureMargin, titleHeight - PictureMargin, displayText(title));
        painter.translate(0, titleHeight);
        painter.setFont(pictureFont());
        paint(painter);
    };

    QBuffer bytes;
    if (format == ChartFormat::Png) {
        constexpr int sharpness = 2;
        QImage image(whole.size() * sharpness, QImage::Format_RGB32);
        image.setDevicePixelRatio(sharpness);
        paintOn(image);
        image.save(&bytes, "PNG");
    } else {
        QSvgGenerator svg;
        svg.setOutputDevice(&bytes);
        svg.setViewBox(whole);
        svg.setTitle(displayText(title));
        svg.setDescription(" ");
        paintOn(svg);
    }
    out << bytes.data().mid(format == ChartFormat::InlineSvg ? bytes.data().indexOf("<svg") : 0).toStdString();
}

} // namespace

void writeChart(std::ostream& out, ChartFormat format, const Chart& chart, std::optional<Viewport> view)
{
    if (chart.flame)
        return writeFlameGraph(out, format, chart, FlameFocus::on(*chart.flame));
    constexpr int leastHeight = 300;
    const QSize size(PictureWidth, std::max(ChartPainter::leastHeight(chart, pictureFont()) * 5 / 4, leastHeight));
    writePicture(out, format, chart.title, size.height(), [&](QPainter& painter) {
        if (chart.tracks.empty())
            painter.drawText(PictureMargin, 2 * PictureMargin, displayText(chart.whyEmpty));
        ChartPainter(chart, size, pictureFont(), view.value_or(Viewport::of(chart))).paint(painter, pictureColor);
    });
}

void writeFlameGraph(std::ostream& out, ChartFormat format, const Chart& chart, const FlameFocus& focus)
{
    constexpr int mostRows = 256;
    const FlamePainter flame(*chart.flame, focus, PictureWidth - 2 * PictureMargin, pictureFont());
    const int row = flame.rowHeight();
    // What was zoomed into must be in the picture.
    const int top = std::max(static_cast<int>(chart.flame->node(focus.zoomed).depth) - mostRows / 2, 0) * row;
    const int height = std::min(flame.height() - top, mostRows * row);
    QString scale = displayText("The full width is " + chart.flame->describe(focus.zoomed).at(1) + '.');
    if (!focus.matches.byName.empty())
        scale += displayText(" Matches: " + shareAndCountText(focus.matches.samples, chart.flame->javaSamples) + '.');
    if (height < flame.height())
        scale += QObject::tr(" Only %1 rows are drawn.").arg(height / row);
    const int headHeight = 3 * row + PictureMargin;
    writePicture(out, format, chart.title, headHeight + height + PictureMargin, [&](QPainter& painter) {
        painter.translate(PictureMargin, 0);
        flame.paintLegend(painter, pictureColor);
        painter.drawText(0, 2 * row, displayText(chart.note));
        painter.drawText(0, 3 * row, scale);
        painter.translate(0, headHeight - top);
        flame.paint(painter, pictureColor, flame.boxesBetween(top, top + height - 1));
    });
}

} // namespace jitlens
