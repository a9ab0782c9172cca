#pragma once

#include "parsers/classpath/class_container.h"

#include <QString>

namespace jitlens {

class ClassFolder : public ClassContainer
{
public:
    explicit ClassFolder(QString path);

    std::optional<ClassBytes> read(const std::string& entry) override;
    std::optional<std::string> originOf(const std::string& entry) override;
    std::vector<std::string> entries() const override;

private:
    QString m_path;
};

ClassBytes readClassBytes(const QString& path);

} // namespace jitlens
