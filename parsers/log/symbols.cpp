#include "parsers/log/symbols.h"

#include "model/base/hash_mix.h"
#include "model/base/npos.h"
#include "parsers/java_text.h"

#include <fmt/format.h>

#include <algorithm>
#include <cstring>

namespace jitlens {
namespace {

std::size_t descriptorStart(std::string_view text)
{
    const auto last = text.rfind(" (");
    for (auto at = last; at != npos && at > 0; at = text.rfind(" (", at - 1)) {
        if (isMethodDescriptor(text.substr(at + 1)))
            return at;
    }
    return last;
}

} // namespace

Symbols::Arena::Arena(const Arena& other)
    : m_blocks(other.m_blocks)
{
}

std::string_view Symbols::Arena::store(std::string_view text)
{
    constexpr std::size_t blockBytes = 64 << 10;
    if (text.size() > m_free.size()) {
        const auto size = std::max(blockBytes, text.size());
        std::shared_ptr<char[]> block(new char[size]);
        m_free = {block.get(), size};
        m_blocks.push_back(std::move(block));
    }
    const std::string_view stored(m_free.data(), text.size());
    std::ranges::copy(text, m_free.begin());
    m_free = m_free.subspan(text.size());
    return stored;
}

// Simpler than std::hash, and inlined, since every name in the log passes through it.
std::size_t Symbols::TextHash::operator()(std::string_view text) const
{
    std::uint64_t hash = text.size();
    if (text.size() < sizeof(std::uint64_t)) {
        for (const char c : text)
            hash = hash << 8 | static_cast<unsigned char>(c);
        return hashOf(hash);
    }
    const auto wordAt = [&](std::size_t offset) {
        std::uint64_t word = 0;
        std::memcpy(&word, text.data() + offset, sizeof word);
        return word;
    };
    const std::size_t lastWord = text.size() - sizeof(std::uint64_t);
    for (std::size_t offset = 0; offset < lastWord; offset += sizeof(std::uint64_t))
        hash = hashOf(hash ^ wordAt(offset));
    return hashOf(hash ^ wordAt(lastWord));
}

std::size_t Symbols::MethodKeyHash::operator()(const MethodKey& key) const
{
    return hashOf(key[0], key[1], key[2]);
}

Symbols::Symbols()
{
    intern("");
}

StringId Symbols::intern(std::string_view text)
{
    if (const auto known = m_stringIds.find(text); known != m_stringIds.end())
        return known->second;
    const auto id = toId<StringId>(m_strings.size());
    m_stringIds.emplace(m_strings.emplace_back(m_arena.store(text)), id);
    return id;
}

MethodId Symbols::intern(const Method& method)
{
    const MethodKey key{method.holder, method.name, method.descriptor};
    auto known = m_methodIds.find(key);
    if (known == m_methodIds.end())
        known = m_methodIds.emplace(key, add(method)).first;
    Method& stored = m_methods[toIndex(known->second)];
    if (!stored.isDefined && (method.isDefined || (stored.bytes == 0 && method.bytes != 0)))
        stored = method;
    return known->second;
}

MethodId Symbols::add(const Method& method)
{
    const auto id = toId<MethodId>(m_methods.size());
    const auto holder = m_strings[toIndex(method.holder)];
    const auto name = m_strings[toIndex(method.name)];
    if (holder.find(' ') != npos || name.find(' ') != npos) {
        const auto text = fmt::format("{} {} {}", holder, name, m_strings[toIndex(method.descriptor)]);
        if (const auto [spaced, isNew] = m_spacedMethodIds.emplace(text, id); !isNew)
            return spaced->second;
    }
    m_methods.push_back(method);
    return id;
}

StringId Symbols::internName(std::string_view logged)
{
    // Most names are known already, and what is known needs no decoding.
    if (const auto known = m_stringIds.find(logged); known != m_stringIds.end())
        return known->second;
    return isPlainAscii(logged) ? intern(logged) : intern(fromLoggedName(logged));
}

StringId Symbols::internClassName(std::string_view logged)
{
    if (logged.find('/') == npos)
        return internName(logged);
    m_scratch = logged;
    dotClassName(m_scratch);
    return internName(m_scratch);
}

MethodId Symbols::internMethodText(std::string_view logged, std::uint16_t bytes)
{
    const auto beforeDescriptor = descriptorStart(logged);
    const auto names = logged.substr(0, beforeDescriptor);
    const auto space = names.find(' ');
    // The name is read as a class name too: if the class has a space, the rest of the class lands there.
    return intern(Method{.holder = internClassName(names.substr(0, space)),
                         .name = internClassName(names.substr(space + 1)),
                         .descriptor = internName(beforeDescriptor == npos ? "" : logged.substr(beforeDescriptor + 1)),
                         .bytes = bytes});
}

void Symbols::splitAfterKnownClass(Method& method)
{
    const auto names = fmt::format("{} {}", m_strings[toIndex(method.holder)], m_strings[toIndex(method.name)]);
    for (auto space = names.rfind(' '); space != npos && space > 0; space = names.rfind(' ', space - 1)) {
        if (const auto known = m_stringIds.find(std::string_view(names).substr(0, space)); known != m_stringIds.end()) {
            method.holder = known->second;
            method.name = intern(std::string_view(names).substr(space + 1));
            return;
        }
    }
}

void Symbols::moveInto(LogContents& contents) &&
{
    for (const auto& [text, id] : m_spacedMethodIds) {
        if (Method& method = m_methods[toIndex(id)]; !method.isDefined)
            splitAfterKnownClass(method);
    }
    contents.strings = std::move(m_strings);
    contents.methods = std::move(m_methods);
    contents.storage.insert(contents.storage.end(), m_arena.blocks().begin(), m_arena.blocks().end());
    *this = {};
}

} // namespace jitlens
