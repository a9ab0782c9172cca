#include "app/recording/agent_library.h"

#include "app/platform/platform.h"
#include "app/recording/java_trial.h"
#include "model/base/input_error.h"

#include <QDir>

namespace jitlens {

QString agentLibrary()
{
#ifdef JITLENS_AGENT_FROM_PROGRAM
    // Commands run without the application object, which would know the program's place.
    const QDir program = QFileInfo(ownProgramPath()).dir();
    const QFileInfo installed(program, JITLENS_AGENT_FROM_PROGRAM);
    for (const QFileInfo& file : {QFileInfo(program, installed.fileName()), installed}) {
        if (file.isFile())
            return file.canonicalFilePath();
    }
    throw InputError(QStringLiteral("The agent's library, %1, is missing. Install JITLens again.")
                         .arg(QDir::cleanPath(installed.filePath()))
                         .toStdString());
#else
    throw InputError("The agent exists only for Linux on x86-64 and AArch64.");
#endif
}

QString agentFileOption(const QString& folder, const QString& name)
{
    return "file=" + QString(folder).replace(u'%', "%%") + u'/' + name;
}

void tryAgentIn(const QString& java, const QString& library, const QString& scratchFolder)
{
    const QString name = "trial";
    const auto [hasSucceeded, words] =
        tryJava(java, {"-agentpath:" + library + u'=' + agentFileOption(scratchFolder, name)}, scratchFolder);
    const bool hasWritten = QDir(scratchFolder).remove(name);
    if (!hasSucceeded || !hasWritten) {
        constexpr int mostCharacters = 400;
        throw InputError(QStringLiteral("%1 cannot run the agent (%2). It needs a HotSpot JVM for the CPU and the C "
                                        "library that JITLens was built for.")
                             .arg(java, words.simplified().left(mostCharacters))
                             .toStdString());
    }
}

} // namespace jitlens
