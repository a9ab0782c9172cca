// The floor for any reader built on pugixml: one thread maps the log, parses each task and touches each attribute.

#include <pugixml.hpp>

#include <fcntl.h>
#include <sys/mman.h>
#include <unistd.h>

#include <cstring>
#include <iostream>

namespace {

std::size_t touch(pugi::xml_node node)
{
    std::size_t sum = 0;
    for (auto attribute = node.first_attribute(); attribute; attribute = attribute.next_attribute())
        sum += static_cast<unsigned char>(*attribute.name()) + static_cast<unsigned char>(*attribute.value());
    for (auto child = node.first_child(); child; child = child.next_sibling())
        sum += touch(child);
    return sum;
}

} // namespace

int main(int argc, char** argv)
{
    const int file = argc == 2 ? open(argv[1], O_RDONLY) : -1;
    const auto size = lseek(file, 0, SEEK_END);
    void* mapped = mmap(nullptr, size, PROT_READ, MAP_PRIVATE, file, 0);
    if (mapped == MAP_FAILED) {
        std::cerr << "Usage: bench_baseline LOG\n";
        return 2;
    }
    const char* end = static_cast<const char*>(mapped) + size;
    const auto find = [&](const char* from, std::string_view text) {
        return static_cast<const char*>(memmem(from, end - from, text.data(), text.size()));
    };

    constexpr std::string_view closing = "</task>";
    pugi::xml_document document;
    std::size_t sum = 0;
    for (const char* task = find(end - size, "<task "); task; task = find(task, "<task ")) {
        const char* last = find(task, closing);
        if (!last)
            break;
        document.load_buffer(task, last + closing.size() - task, pugi::parse_minimal | pugi::parse_escapes,
                             pugi::encoding_utf8);
        sum += touch(document);
        task = last;
    }
    std::cout << sum << '\n';
}
