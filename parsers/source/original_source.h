#pragma once

#include "model/log/vm_info.h"
#include "model/source/source_file.h"

#include <QString>

// From the source that JITLens shows to the file that the user edits.
namespace jitlens {

bool isInArchive(const SourceFile& file);
bool isRecordedCopy(const SourceFile& file);
// Without a copy from that time, nothing then tells which of its lines ran.
bool wasSavedAfterRun(const SourceFile& file, const std::string& logPath);

// The file that a recording's copy was made from, as it is now. Null if it is gone, or is in an archive.
std::shared_ptr<const SourceFile> originalOf(const SourceFile& copy, const std::string& className, const VmInfo& vm,
                                             const QString& logFolder);

} // namespace jitlens
