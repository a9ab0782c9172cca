#pragma once

#include "app/servers/recording_watch.h"
#include "model/source/source_file.h"

namespace jitlens {

// What an editor shows at one line.
struct EditorLine
{
    std::vector<std::string> hints;
    std::vector<std::string> explanation; // paragraphs
    std::vector<Finding> findings;
    // Follows a text that names lines. Empty unless this one has moved since the run.
    std::string remarkOnMove;
};

// What a recording tells of one open file. It keeps to the lines of the text that ran, whatever is typed later.
class DocumentNotes
{
public:
    DocumentNotes(const WatchedRecording& recording, const QString& path, const QString& text);

    // False once the text declares another package.
    bool isFor(const QString& text) const;
    // By their numbers in this text, from 1. A line that differs from the one that ran has nothing, and neither has a
    // method whose first line does.
    std::map<int, EditorLine> linesIn(const std::vector<std::string>& text) const;
    // Why some of it shows nothing. Empty if all is well.
    const std::string& problem() const { return m_problem; }

private:
    // Of one text that ran: by the first line of their method, and then by their own.
    using MethodLines = std::map<int, std::map<int, EditorLine>>;

    QString m_path;
    QStringList m_packages;
    std::map<std::shared_ptr<const SourceFile>, MethodLines> m_linesByText;
    std::string m_problem;
};

std::vector<std::string> linesOfDocument(const QString& text);

} // namespace jitlens
