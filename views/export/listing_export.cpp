#include "views/export/listing_export.h"

#include "model/log/method_history.h"
#include "model/log/method_pattern.h"
#include "views/export/html_listing.h"
#include "views/export/json_output.h"
#include "views/export/text_listing.h"

namespace jitlens {

std::vector<ListingChoice> chooseListings(const JitLog& log, std::string_view pattern, std::optional<int> compileId)
{
    std::vector<ListingChoice> choices;
    for (const MethodId method : matchingMethods(log, pattern)) {
        const auto frame = compileId ? frameInCompilation(log, method, *compileId) : std::nullopt;
        if (frame || !compileId)
            choices.push_back({log.name(method), method, frame});
    }
    return choices;
}

void exportListings(std::ostream& out, ListingFormat format, ListingBuilder& builder,
                    const std::vector<ListingChoice>& choices, std::string_view logName,
                    const std::function<bool(std::size_t done)>& goOn)
{
    const JitLog& log = builder.log();
    if (format == ListingFormat::Html)
        writeHtmlStart(out, log, choices, logName);
    else if (format == ListingFormat::Json)
        out << "{\"listings\":[";

    for (std::size_t i = 0; i < choices.size() && out; ++i) {
        if (goOn && !goOn(i))
            return out.setstate(std::ios::failbit);
        const auto& [method, id, frame] = choices[i];
        const auto listing =
            std::make_shared<const Listing>(id && !frame ? builder.build(*id) : builder.build(method, frame));
        if (format == ListingFormat::Json) {
            out << (i == 0 ? "\n" : ",\n") << dump(toJson(log, *listing));
            continue;
        }
        const auto rows = listingRows(builder, listing, [](FrameId) { return true; });
        if (format == ListingFormat::Html) {
            writeHtmlListing(out, log, *listing, rows, i);
        } else {
            out << (i == 0 ? "" : "\n");
            writeTextHeader(out, log, *listing, format == ListingFormat::ColoredText);
            writeTextRows(out, rows, format == ListingFormat::ColoredText);
        }
    }

    if (format == ListingFormat::Html)
        writeHtmlEnd(out);
    else if (format == ListingFormat::Json)
        out << "\n],\"warnings\":" << dump(log.warnings()) << "}\n";
}

} // namespace jitlens
