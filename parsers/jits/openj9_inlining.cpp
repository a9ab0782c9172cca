#include "parsers/jits/openj9_inlining.h"

#include "model/base/npos.h"
#include "model/bytecode/opcodes.h"
#include "parsers/input_limits.h"
#include "parsers/java_text.h"

#include <QRegularExpression>

namespace jitlens {
namespace {

class OpenJ9TreeWriter
{
public:
    OpenJ9TreeWriter(LogEditor& editor, CompilationId id, MethodBodies& bodies, const std::string& rootHash)
        : m_editor(editor)
        , m_id(id)
        , m_bodies(bodies)
        , m_tree(editor.compilation(id).method, editor.compilation(id).bytes,
                 InlineTree::SecondVerdict::IsOfAnotherCopy)
    {
        m_frames[Unknown] = FrameId::Root;
        m_copies[rootHash].insert(FrameId::Root);
    }

    void read(const std::string& line)
    {
        static const QRegularExpression call(QStringLiteral(
            R"(^(?:#(?<index>\d{1,9}): )?\w+ (?:#(?<parent>-?\d{1,9}) inlined|(?<verb>called|coldCalled)) (?<caller>\w+)@(?<bci>-?\d{1,9}))"
            R"( -> (?<callee>\w+) bcsz=(?<bytes>-?\d{1,10}) (?<signature>\S.*))"));
        const auto match = call.match(QString::fromStdString(line));
        const auto part = [&](const char* name) { return match.captured(QLatin1String(name)); };
        const bool isInlined = !part("parent").isEmpty();
        FrameId caller = FrameId::None;
        if (const auto parent = m_frames.find(part("parent").toInt()); isInlined && parent != m_frames.end())
            caller = parent->second;
        // A hash names a method, and not one of its inlined copies.
        else if (const auto& copies = m_copies[part("caller").toStdString()];
                 match.hasMatch() && !isInlined && copies.size() == 1)
            caller = *copies.begin();

        const FrameId inlined =
            add(caller, part("bci").toInt(), openJ9MethodName(part("signature").trimmed().toStdString()),
                part("bytes").toInt(), part("verb").toStdString());
        if (isInlined) {
            ++m_inlinedLines;
            m_frames[part("index").toInt()] = inlined;
            m_copies[part("callee").toStdString()].insert(inlined);
        }
    }

    void finish(int announced) &&
    {
        Compilation& compilation = m_editor.compilation(m_id);
        compilation.hasWholeTree = compilation.unplaced == 0 && m_inlinedLines == announced;
        m_editor.setTree(m_id, std::move(m_tree));
    }

private:
    // Gives the callee's frame, if it was inlined and has its place. The verb is empty for an inlined call.
    FrameId add(FrameId caller, int bci, MethodName callee, int bytes, const std::string& verb)
    {
        const auto& frames = m_tree.decisions().frames;
        if (caller == FrameId::None || bci < 0 || bci > UINT16_MAX || inlineDepth(frames, caller) >= Limits::TagDepth)
            return leaveUnplaced();
        const Bodies found =
            m_bodies.matching(m_editor.name(frames[toIndex(caller)].method), frames[toIndex(caller)].bytes);
        if (const MethodBody* body = found.empty() ? nullptr : found.front()) {
            // OpenJ9 rewrites an invokeinterface into two bytes that do nothing, and then the call.
            constexpr int interfaceShift = 2;
            if (const Instruction* earlier = body->at(bci - interfaceShift);
                earlier && earlier->opcode == Opcode::InvokeInterface)
                bci -= interfaceShift;
            const Fit fit = fitOfCall(*body, bci, callee.holder, callee.name);
            if (fit == Fit::No)
                return leaveUnplaced();
            if (fit == Fit::Named && callee.descriptor.ends_with(')'))
                callee.descriptor = body->at(bci)->callee->descriptor;
        }
        // Beside an inlined copy, this is only the way out for when its guard fails.
        if (verb == "coldCalled" && m_inlinedSites.contains({caller, bci}))
            return FrameId::None;
        bytes = bytes < 0 || bytes > UINT16_MAX ? 0 : bytes;
        const Event event{.frame = caller,
                          .bci = bci,
                          .reason = m_editor.intern(verb),
                          .kind = verb.empty() ? EventKind::InlineSuccess : EventKind::InlineFail,
                          .detail = CallDetail{.callee = m_editor.intern(callee, verb.empty() ? bytes : 0),
                                               .calleeBytes = static_cast<std::uint16_t>(bytes)}};
        if (verb.empty())
            m_inlinedSites.insert({caller, bci});
        if (found.empty())
            noteInstruction(m_tree, event);
        return m_tree.inlinedBy(m_tree.addCall(event));
    }

    FrameId leaveUnplaced()
    {
        ++m_editor.compilation(m_id).unplaced;
        return FrameId::None;
    }

    LogEditor& m_editor;
    CompilationId m_id;
    MethodBodies& m_bodies;
    InlineTree m_tree;
    std::map<int, FrameId> m_frames;                   // by the line's index
    std::map<std::string, std::set<FrameId>> m_copies; // by the method's hash
    std::set<InlinedSite> m_inlinedSites;
    int m_inlinedLines = 0;
};

} // namespace

MethodName openJ9MethodName(std::string_view signature)
{
    const auto open = std::min(signature.find('('), signature.size());
    const auto dot = signature.substr(0, open).rfind('.');
    const auto descriptor = signature.substr(open);
    const bool isWhole = isMethodDescriptor(descriptor) && descriptor.find('*') == npos;
    MethodName method{fromLoggedName(signature.substr(0, dot == npos ? 0 : dot)),
                      fromLoggedName(signature.substr(dot + 1, open - dot - 1)),
                      isWhole ? fromLoggedName(descriptor) : "(…)"};
    dotClassName(method.holder);
    return method;
}

OpenJ9Inlining::OpenJ9Inlining(std::string rootHash, int announced)
    : m_rootHash(std::move(rootHash))
    , m_announced(announced)
{
}

void OpenJ9Inlining::writeTo(LogEditor& editor, CompilationId id, MethodBodies& bodies) const
{
    if (m_isMixed) {
        editor.compilation(id).unplaced = static_cast<std::uint32_t>(m_lines.size());
        return;
    }
    OpenJ9TreeWriter writer(editor, id, bodies, m_rootHash);
    for (const std::string& line : m_lines)
        writer.read(line);
    std::move(writer).finish(m_announced);
}

} // namespace jitlens
