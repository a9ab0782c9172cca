#include "views/sandbox/switch_panel.h"

#include "views/common/widgets.h"

#include <QCheckBox>
#include <QComboBox>
#include <QFormLayout>
#include <QLineEdit>
#include <QMetaProperty>
#include <QProcess>
#include <QSpinBox>

namespace jitlens {
namespace {

struct Number
{
    const char* name;
    const char* label;
    const char* flag;
    const char* help;
};

constexpr Number Numbers[]{
    {"freqInlineSize", "FreqInlineSize", "FreqInlineSize", "The most bytes that C2 inlines at a hot call"},
    {"maxInlineSize", "MaxInlineSize", "MaxInlineSize", "The most bytes that are inlined at other calls"},
    {"maxInlineLevel", "MaxInlineLevel", "MaxInlineLevel", "How deep calls are inlined"},
    {"inlineSmallCode", "InlineSmallCode", "InlineSmallCode", "The most machine code that a callee may already have"},
    {"c1Threshold", "Calls until C1", "Tier3InvocationThreshold", "Calls before C1 compiles a method"},
    {"c2Threshold", "Calls until C2", "Tier4InvocationThreshold", "Calls before C2 compiles a method"},
};

struct Toggle
{
    const char* name;
    const char* label;
    bool isOn;
    const char* flag;
    const char* help;
};

constexpr Toggle Toggles[]{
    {"osr", "On-stack replacement", true, "UseOnStackReplacement", "Compiles a loop while it runs"},
    {"background", "Compile in the background", false, "BackgroundCompilation",
     "When this is off, the program waits for the compiler, so two runs come out alike"},
    {"compressedOops", "Compressed oops", true, "UseCompressedOops", "Object references take 32 bits, not 64"},
    {"assembly", "Comments in assembly", true, nullptr,
     "The JVM's comments in the machine code of the file's classes; JDK 12 and earlier need hsdis"},
};

enum Tiering : std::uint8_t { BothCompilers, OnlyC2, OnlyC1 };

// The JVM's own value.
constexpr int Unset = -1;

QString tipFor(const char* help, const char* flag)
{
    return flag ? QStringLiteral("%1 (-XX:%2)").arg(help, flag) : help;
}

const char* valuePropertyOf(const QWidget* control)
{
    return qobject_cast<const QComboBox*>(control) ? "currentIndex" : control->metaObject()->userProperty().name();
}

} // namespace

SwitchPanel::SwitchPanel()
{
    auto* content = new QWidget;
    auto* form = new QFormLayout(content);
    const auto add = [&](QWidget* control, const char* name, const QString& label, const QString& tip) {
        control->setObjectName(name);
        control->setToolTip(tip);
        label.isEmpty() ? form->addRow(control) : form->addRow(label, control);
        m_controls += control;
    };

    auto* tiering = new QComboBox;
    tiering->addItems({tr("C1, then C2"), tr("Only C2"), tr("Only C1")});
    add(tiering, "tiering", tr("Compilers"), {});
    connect(tiering, &QComboBox::currentIndexChanged, this, &SwitchPanel::changed);
    for (const Number& number : Numbers) {
        auto* box = new QSpinBox;
        box->setRange(Unset, 1'000'000);
        box->setValue(Unset);
        box->setSpecialValueText(tr("default"));
        // Emptying the box is the quickest way back to the default.
        box->setCorrectionMode(QAbstractSpinBox::CorrectToNearestValue);
        add(box, number.name, number.label, tipFor(number.help, number.flag));
        connect(box, &QSpinBox::valueChanged, this, &SwitchPanel::changed);
    }
    for (const Toggle& toggle : Toggles) {
        auto* box = new QCheckBox(toggle.label);
        box->setChecked(toggle.isOn);
        add(box, toggle.name, {}, tipFor(toggle.help, toggle.flag));
        connect(box, &QCheckBox::toggled, this, &SwitchPanel::changed);
    }
    auto* more = new QLineEdit;
    more->setPlaceholderText(tr("More JVM flags"));
    more->setAccessibleName(more->placeholderText());
    add(more, "flags", {}, tr("Such as -XX:-DoEscapeAnalysis"));
    connect(more, &QLineEdit::textChanged, this, &SwitchPanel::changed);

    auto* shown = wrappedLabel({}, true);
    form->addRow(shown);
    const auto showFlags = [this, shown] { shown->setText(flags().join(u'\n')); };
    connect(this, &SwitchPanel::changed, shown, showFlags);
    showFlags();

    setFrameShape(QFrame::NoFrame);
    setWidgetResizable(true);
    setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    setWidget(content);
    setMinimumWidth(content->minimumSizeHint().width() + 16);
    setFocusPolicy(Qt::NoFocus);
}

QVariantMap SwitchPanel::values() const
{
    QVariantMap values;
    for (const QWidget* control : m_controls)
        values[control->objectName()] = control->property(valuePropertyOf(control));
    return values;
}

void SwitchPanel::setValues(const QVariantMap& values)
{
    for (QWidget* control : std::as_const(m_controls)) {
        if (values.contains(control->objectName()))
            control->setProperty(valuePropertyOf(control), values[control->objectName()]);
    }
}

QStringList SwitchPanel::flags() const
{
    const auto chosen = values();
    const int tiering = chosen["tiering"].toInt();
    QStringList flags;
    const auto set = [&](const char* flag, int value) { flags += QStringLiteral("-XX:%1=%2").arg(flag).arg(value); };
    if (tiering == OnlyC2 || tiering == OnlyC1)
        flags += tiering == OnlyC2 ? "-XX:-TieredCompilation" : "-XX:TieredStopAtLevel=1";
    for (const Number& number : Numbers) {
        const int value = chosen[number.name].toInt();
        const std::string_view name = number.name;
        if (value == Unset)
            continue;
        set(name == "c2Threshold" && tiering == OnlyC2 ? "CompileThreshold" : number.flag, value);
        // The limits on calls and iterations together would come first. They keep their default ratios.
        if (name == "c1Threshold")
            set("Tier3CompileThreshold", 10 * value);
        else if (name == "c2Threshold" && tiering != OnlyC2)
            set("Tier4CompileThreshold", 3 * value);
    }
    for (const Toggle& toggle : Toggles) {
        if (toggle.flag && !chosen[toggle.name].toBool())
            flags += QStringLiteral("-XX:-") + toggle.flag;
    }
    return flags + QProcess::splitCommand(chosen["flags"].toString());
}

bool SwitchPanel::wantsAssembly() const
{
    return values()["assembly"].toBool();
}

} // namespace jitlens
