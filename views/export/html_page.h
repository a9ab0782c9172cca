#pragma once

#include "views/export/listing_export.h"
#include "views/text/row_text.h"

// One page that needs no other file, and the parts that all its panes use.
namespace jitlens {

// How a page shows places in the code.
struct HtmlPlaces
{
    // Empty where the page lacks the code.
    std::function<std::string(const Location&)> addressOf;
    bool quotesSource = true;

    // The text as HTML, and as a link if it can be one.
    std::string linked(std::string_view text, const std::optional<Location>& location) const;
};

// A style sheet or a script.
std::string exportResource(const QString& name);
void writeHtmlTop(std::ostream& out, const JitLog& log, std::string_view title, std::string_view logName,
                  std::string_view moreHead = {});
// The top, and links to the listings.
void writeHtmlStart(std::ostream& out, const JitLog& log, const std::vector<ListingChoice>& choices,
                    std::string_view logName);
void writeHtmlEnd(std::ostream& out);

// Opens a section, which the caller closes. The lines stand under the method's name.
void writeHtmlHead(std::ostream& out, std::size_t number, const MethodName& method, std::string_view context,
                   const std::vector<std::string>& lines, const std::vector<Notice>& notices);
void writeHtmlPaneHead(std::ostream& out, std::string_view title, std::string_view line,
                       const std::vector<Notice>& notices);
void writeHtmlAnnotations(std::ostream& out, const JitLog& log, const std::vector<Annotation>& annotations);
void writeHtmlArrows(std::ostream& out, const std::vector<JumpArrow>& arrows);

std::string htmlText(std::string_view text);
std::string toHtml(const std::vector<TextRun>& runs);

} // namespace jitlens
