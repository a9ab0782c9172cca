#include "parsers/classfile/class_reader.h"

#include "model/bytecode/byte_reader.h"
#include "parsers/java_text.h"

#include <fmt/format.h>

#include <algorithm>

namespace jitlens {
namespace {

Constant readConstant(ByteReader& in)
{
    using enum ConstantTag;
    Constant constant{.tag = static_cast<ConstantTag>(in.u1())};
    switch (constant.tag) {
    case Utf8:
        constant.text = fromModifiedUtf8(in.take(in.u2()));
        break;
    case Integer:
    case Float:
        constant.bits = in.u4();
        break;
    case Long:
    case Double:
        constant.bits = in.number(8);
        break;
    case Class:
    case String:
    case MethodType:
    case Module:
    case Package:
        constant.first = in.u2();
        break;
    case MethodHandle:
        constant.first = in.u1();
        constant.second = in.u2();
        break;
    case Field:
    case Method:
    case InterfaceMethod:
    case NameAndType:
    case Dynamic:
    case InvokeDynamic:
        constant.first = in.u2();
        constant.second = in.u2();
        break;
    default:
        throw FormatError(fmt::format("its constant pool has the unknown tag {}", static_cast<int>(constant.tag)));
    }
    return constant;
}

std::vector<Constant> readConstants(ByteReader& in, std::size_t count)
{
    std::vector<Constant> constants(count);
    for (std::size_t i = 1; i < constants.size(); ++i) {
        constants[i] = readConstant(in);
        if (constants[i].tag == ConstantTag::Long || constants[i].tag == ConstantTag::Double)
            ++i; // These take two slots.
    }
    return constants;
}

template <typename Read>
void readTable(ByteReader& in, Read readEntry)
{
    for (int count = in.u2(); count > 0; --count)
        readEntry();
}

template <typename Read>
void readAttributes(ByteReader& in, const ConstantPool& pool, Read readAttribute)
{
    readTable(in, [&] {
        const auto& name = pool.utf8(in.u2());
        ByteReader body(in.take(in.u4()));
        readAttribute(name, body);
    });
}

void readCode(ByteReader& in, const ConstantPool& pool, ClassMethod& method)
{
    in.take(4); // max_stack, max_locals
    method.code = in.take(in.u4());
    if (method.code.size() > UINT16_MAX)
        throw FormatError(fmt::format("{} has more code than a method may have", method.name));
    readTable(in, [&] {
        ExceptionHandler handler{in.u2(), in.u2(), in.u2(), {}};
        if (const int type = in.u2())
            handler.className = pool.className(type);
        method.handlers.push_back(std::move(handler));
    });
    readAttributes(in, pool, [&](const std::string& name, ByteReader& body) {
        if (name == "LineNumberTable") {
            readTable(body, [&] { method.lines.push_back({body.u2(), body.u2()}); });
        } else if (name == "LocalVariableTable") {
            readTable(body, [&] {
                const int start = body.u2();
                const int end = start + body.u2();
                const auto& local = pool.utf8(body.u2());
                body.u2(); // descriptor
                method.locals.push_back({start, end, body.u2(), local});
            });
        }
    });
    std::ranges::stable_sort(
        method.lines, [](const LineNumber& left, const LineNumber& right) { return left.startBci < right.startBci; });
}

// Fields and methods have the same layout.
ClassMethod readMember(ByteReader& in, const ConstantPool& pool)
{
    ClassMethod member;
    member.accessFlags = in.u2();
    member.name = pool.utf8(in.u2());
    member.descriptor = pool.utf8(in.u2());
    readAttributes(in, pool, [&](const std::string& name, ByteReader& body) {
        if (name == "Code")
            readCode(body, pool, member);
    });
    return member;
}

} // namespace

std::vector<Constant> readConstantPool(std::string_view bytes, std::size_t count)
{
    ByteReader in(bytes);
    return readConstants(in, count);
}

ClassFile readClassFile(std::string_view bytes)
{
    if (!bytes.starts_with("\xCA\xFE\xBA\xBE"))
        throw FormatError(bytes.empty() ? "it is empty" : "it is not a class file");
    ByteReader in(bytes);
    in.take(8); // magic, version

    ClassFile file;
    file.pool.constants = readConstants(in, in.u2());
    file.accessFlags = in.u2();
    file.name = file.pool.className(in.u2());
    if (const int superClass = in.u2())
        file.superName = file.pool.className(superClass);
    readTable(in, [&] { file.interfaces.push_back(file.pool.className(in.u2())); });
    readTable(in, [&] { readMember(in, file.pool); });
    readTable(in, [&] { file.methods.push_back(readMember(in, file.pool)); });
    readAttributes(in, file.pool, [&](const std::string& name, ByteReader& body) {
        if (name == "SourceFile") {
            file.sourceFile = file.pool.utf8(body.u2());
        } else if (name == "SourceDebugExtension") {
            file.sourceMap = fromModifiedUtf8(body.rest());
        } else if (name == "BootstrapMethods") {
            readTable(body, [&] {
                BootstrapMethod& method = file.pool.bootstrapMethods.emplace_back();
                method.handle = body.u2();
                readTable(body, [&] { method.arguments.push_back(body.u2()); });
            });
        }
    });
    return file;
}

} // namespace jitlens
