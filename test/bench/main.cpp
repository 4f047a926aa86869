// Prints one Markdown table. The argument is a regular expression that is searched for in "work | device".

#include "harness.hpp"

#include <benchmark/benchmark.h>

#include <iostream>

int main(int argc, char** argv) {
    using namespace ferry::bench;
    if (argc == 4 && std::string_view(argv[1]) == "--job") { // No driver has been loaded yet.
        std::cout << table::job(argv[2], {argv[3], false, nullptr}) << std::endl;
        return 0;
    }
    benchmark::Initialize(&argc, argv);
    if (argc > 2 || !table::set_filter(argc > 1 ? argv[1] : "")) {
        std::cerr << "usage: bench [a regular expression for 'work | device']\n";
        return 2;
    }

    bool failed = false;
    for (const ferry::any_context& ctx : ferry::contexts()) {
        std::cout << "- " << ctx.name() << '\n';
        for (const auto topic : table::topics())
            try {
                topic(device_of(ctx));
            } catch (const std::exception& failure) {
                failed = true;
                std::cerr << "FAILED on " << ctx.name() << ": " << failure.what() << '\n';
            }
        ctx.trim();
    }
    return table::print() && !failed ? 0 : 1;
}
