#pragma once

#include "model/log/method_name.h"

#include <QWidget>

#include <optional>

class QLabel;
class QPushButton;

namespace jitlens {

// What the Compare page offers while nothing is compared.
class CompareStart : public QWidget
{
    Q_OBJECT

public:
    CompareStart();

    // The open method, and in how many compilations it has code.
    void setMethod(const std::optional<MethodName>& method, std::size_t compilations);

signals:
    void logRequested();
    void compilationsRequested();

private:
    QLabel* m_aboutMethod;
    QPushButton* m_compareCompilations;
};

} // namespace jitlens
