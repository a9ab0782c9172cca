// Writes a log as if its JVM had compiled everything several times over, under new compile ids.

#include <fstream>
#include <iostream>
#include <sstream>

namespace {

void writeShifted(std::string_view text, long shift)
{
    constexpr std::string_view attribute = "compile_id='";
    for (auto at = text.find(attribute); at != std::string_view::npos; at = text.find(attribute)) {
        at += attribute.size();
        char* rest = nullptr;
        std::cout << text.substr(0, at) << std::strtol(&text[at], &rest, 10) + shift;
        text.remove_prefix(rest - text.data());
    }
    std::cout << text;
}

} // namespace

int main(int argc, char** argv)
{
    if (argc != 3) {
        std::cerr << "Usage: bench_repeat_log LOG TIMES\n";
        return 2;
    }
    std::ios::sync_with_stdio(false);
    std::ostringstream whole;
    whole << std::ifstream(argv[1], std::ios::binary).rdbuf();
    const std::string_view log = whole.view();

    constexpr long idsPerCopy = 100'000;
    std::size_t done = 0;
    for (const auto& [first, next] :
         {std::pair("<writer ", "<tty_done"), std::pair("<compilation_log ", "<hotspot_log_done")}) {
        const auto start = log.find(first);
        std::cout << log.substr(done, start - done);
        done = log.find(next);
        for (long copy = 0; copy < std::atol(argv[2]); ++copy)
            writeShifted(log.substr(start, done - start), copy * idsPerCopy);
    }
    std::cout << log.substr(done);
}
