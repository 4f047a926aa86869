// Stock uBLAS, the peer on every device. It is timed once.

#include "ublas_library.hpp"

#include <map>

namespace ferry::bench {
namespace {

struct in_ordinary_memory : reporter {
    template <class T>
    using array = ublas::unbounded_array<T>;

    template <class Container>
    static void place(Container&) {}
    template <class Container>
    static void settle(Container&) {}
    static void wait() {}
    template <class Container>
    static std::vector<double> to_host(const Container& c) {
        return {c.data().begin(), c.data().end()};
    }

    bool wants(const std::string& work) const { return known().count(work) == 0 && reporter::wants(work); }
    void report(const std::string& work, const trial& one) const {
        if (wants(work))
            known().try_emplace(work, one);
    }

    static std::map<std::string, figure>& known() {
        static std::map<std::string, figure> figures;
        return figures;
    }
};

const bool stock_added = add_topic([](const device& on) {
    const with_ublas<in_ordinary_memory> stock{{{on, "stock uBLAS"}}};
    stock.short_rows();
    stock.large_rows();
    for (const auto& [work, measured] : in_ordinary_memory::known())
        if (const row r{on, work})
            r.enter(stock.name, measured);
});

} // namespace
} // namespace ferry::bench
