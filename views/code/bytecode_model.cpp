#include "views/code/bytecode_model.h"

#include "model/bytecode/opcodes.h"
#include "views/text/display_text.h"
#include "views/text/row_text.h"

#include <algorithm>

namespace jitlens {

FrameId frameOf(const ListingRow& row)
{
    return frameOf(*row.listing);
}

QString plainText(const ListingRow& row)
{
    auto text = joined(codeRuns(row));
    for (const Annotation& annotation : row.annotations)
        text += '\n' + joined(annotationRuns(annotation));
    return QString::fromStdString(text);
}

void BytecodeModel::setListing(std::shared_ptr<const ListingBuilder> builder, std::shared_ptr<const Listing> listing,
                               std::set<FrameId> expanded, std::shared_ptr<const ListingHeat> heat)
{
    beginResetModel();
    m_heat = std::move(heat);
    m_builder = std::move(builder);
    m_listing = std::move(listing);
    m_expanded = std::move(expanded);
    m_rows.clear();
    const auto isFrameExpanded = [&](FrameId frame) { return m_expanded.contains(frame); };
    if (m_listing)
        m_rows = listingRows(*m_builder, m_listing, isFrameExpanded, m_heat.get());
    m_arrows = jumpArrows(m_rows);
    endResetModel();
}

void BytecodeModel::setExpanded(std::set<FrameId> expanded)
{
    setListing(m_builder, m_listing, std::move(expanded), m_heat);
}

std::span<const Frame> BytecodeModel::frames() const
{
    if (!m_listing || !m_listing->frame)
        return {};
    return m_builder->log().compilation(m_listing->frame->compilation).decisions.frames;
}

std::set<FrameId> BytecodeModel::allFramesButPlumbing() const
{
    return m_listing ? allInlinedFrames(m_builder->log(), *m_listing, false) : std::set<FrameId>();
}

bool BytecodeModel::isExpanded(const ListingRow& row) const
{
    return std::ranges::any_of(row.expands, [&](FrameId frame) { return m_expanded.contains(frame); });
}

int BytecodeModel::rowOf(FrameId frame, int bci) const
{
    const auto found = std::ranges::find_if(m_rows, [&](const ListingRow& row) {
        const int rowBci = row.bci();
        return rowBci == bci && (frame == FrameId::None ? row.depth == 0 : frameOf(row) == frame);
    });
    return found == m_rows.end() ? -1 : static_cast<int>(found - m_rows.begin());
}

int BytecodeModel::rowCount(const QModelIndex& parent) const
{
    return parent.isValid() ? 0 : static_cast<int>(m_rows.size());
}

QVariant BytecodeModel::data(const QModelIndex& index, int role) const
{
    if (!index.isValid())
        return {};
    const ListingRow& row = m_rows[index.row()];
    if (role == Qt::DisplayRole)
        return plainText(row);
    if (const OpcodeInfo* info =
            role == Qt::ToolTipRole && row.line ? opcodeInfo(row.line->instruction.opcode) : nullptr)
        return tooltipText(std::string(info->mnemonic) + ": " + std::string(info->help));
    return {};
}

} // namespace jitlens
