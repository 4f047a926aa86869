#ifndef FERRY_TEST_BENCH_SWEEP_SWEEP_HPP
#define FERRY_TEST_BENCH_SWEEP_SWEEP_HPP

// The sweep: each operation is written once, in the STL's spelling, and is compiled for every library. A library's
// header comes first. It gives
//
//     FERRY_CALL(name, ...), FERRY_MEMBER(v, name, ...)   a call of an algorithm, or of a vector's member
//     library::each(device, use)                          calls `use(library&)` for each way to use it on that device
//     library::vector<T>, make(host), copy_of(v), upload, download, strided(v, step), unary(f), binary(f), finish()
//
// Every library's result must agree with the first that was seen for the same work.

#include "../table.hpp"

#include <cstdint>
#include <map>
#include <memory>
#include <optional>
#include <vector>

#ifdef __CUDACC__
#define FERRY_ANYWHERE __host__ __device__
#else
#define FERRY_ANYWHERE
#endif
#define FERRY_ALL(v) (v).begin(), (v).end()

namespace ferry::bench {
namespace {

using u32 = std::uint32_t;
using uint = u32;

/// An element of 3, 12 or 24 bytes.
template <class Field>
struct triple {
    Field key, second, third;
};

template <class T>
constexpr bool is_triple = false;
template <class Field>
constexpr bool is_triple<triple<Field>> = true;

enum class pattern { random, sorted, constant, runs };

constexpr u32 scrambled(std::size_t index) {
    std::uint64_t bits = (index + 1) * 0x9E3779B97F4A7C15U;
    bits = (bits ^ bits >> 32) * 0xD6E8FEB86659FD93U;
    return static_cast<u32>(bits >> 32);
}

/// Each 8 elements are two runs, of random lengths.
constexpr std::size_t run_of(std::size_t index) {
    return index / 8 * 2 + (index % 8 > scrambled(index / 8) % 7 ? 1 : 0);
}

/// Integers are odd, and floats lie in [0, 1).
template <class T>
T element_from(u32 bits) {
    if constexpr (is_triple<T>)
        return {element_from<decltype(T::key)>(bits), 1, 2};
    else if constexpr (std::is_floating_point_v<T>)
        return static_cast<T>(bits >> 8) / (1 << 24);
    else
        return static_cast<T>(T{1} | static_cast<T>(std::uint64_t{bits} * 0x100000001U >> (64 - 8 * sizeof(T))));
}

template <class T>
double number_of(const T& element) {
    if constexpr (is_triple<T>)
        return static_cast<double>(element.key) + static_cast<double>(element.third);
    else
        return static_cast<double>(element);
}

template <class T, class Make>
std::vector<T> generated(std::size_t count, const Make& make) {
    std::vector<T> values(count);
#pragma omp parallel for if (count > mib)
    for (std::size_t i = 0; i < count; ++i)
        values[i] = make(i);
    return values;
}

template <class T>
std::vector<T> generated(std::size_t count, pattern shape) {
    const std::size_t step = UINT32_MAX / count;
    return generated<T>(count, [&](std::size_t i) {
        return element_from<T>(shape == pattern::sorted     ? static_cast<u32>(i * step)
                               : shape == pattern::constant ? scrambled(0)
                                                            : scrambled(shape == pattern::runs ? run_of(i) : i));
    });
}

/// "1", "1,003", "1,000,003".
inline std::string grouped(std::size_t count) {
    return count < 1000 ? text(count) : grouped(count / 1000) + ',' + text(1000 + count % 1000).substr(1);
}

/// Well past the caches. No size in the sweep is a power of two.
inline std::size_t many(const device& on) { return on.is_gpu ? 50'000'017 : 10'000'019; }

/// Rows on one size and kind of data. `passes` is how many times an operation must move that many elements, for the
/// limit; 0 for none.
template <class T>
class sweep {
public:
    struct operands {
        library::vector<T> x, y; ///< Equal, and never written.
        library::vector<T> z;
        std::size_t size;
    };

    sweep(library& lib, const device& on, std::size_t count, std::string kind = "", pattern shape = pattern::random)
        : lib_(lib), on_(on), count_(count), kind_(std::move(kind)), shape_(shape) {}

    /// `run(operands&)` returns a number.
    template <class Run>
    void query(const char* name, double passes, const Run& run) {
        double result = 0;
        time(
            name, passes, [&] { result = number_of(run(*data_)); }, [&] { return result; }, {});
    }

    /// `run(operands&)` writes the start of z, and returns the end of what it wrote.
    template <class Run>
    void write(const char* name, double passes, const Run& run, const std::function<void()>& before = {}) {
        std::ptrdiff_t written = 0;
        const auto work = [&] {
            const auto end = run(*data_);
            written = end - data_->z.begin();
            lib_.finish();
        };
        const auto digest = [&] {
            auto sum = static_cast<double>(written);
            for (std::ptrdiff_t i = 0; i < 4 && written != 0; ++i)
                sum += static_cast<double>(i + 1) * number_of(lib_.element(data_->z, (written - 1) * i / 3));
            return sum;
        };
        time(name, passes, work, digest, before);
    }

    /// The same, where z starts as a copy of x. Short runs get other data each time, or a CPU would learn their
    /// branches.
    template <class Run>
    void change(const char* name, double passes, const Run& run) {
        library& lib = lib_;
        std::optional<library::vector<T>> windows;
        write(name, passes, run, [&] {
            constexpr std::size_t variety = 64;
            if (!windows && count_ < 10'000)
                windows = lib.make(generated<T>(variety * count_, shape_));
            const auto size = static_cast<std::ptrdiff_t>(count_);
            const auto first =
                windows ? windows->begin() + size * (turn_++ % std::ptrdiff_t{variety}) : data_->x.begin();
            FERRY_CALL(copy, first, first + size, data_->z.begin());
            lib.finish();
        });
    }

private:
    void time(const char* name, double passes, const std::function<void()>& run, const std::function<double()>& digest,
              const std::function<void()>& before) {
        const std::string operation = text(name, kind_.empty() ? "" : ", ", kind_);
        const std::string work = text(operation, ", ", grouped(count_));
        const row r{on_, work};
        // A peer is left out where its time at the last size says that it would take too long.
        static std::map<std::string, double> seconds_each;
        double& known = seconds_each[text(operation, on_.name, lib_.name)];
        if (!r || (!library::is_ferry && known * static_cast<double>(count_) > 0.3))
            return;
        if (!data_) {
            const std::vector<T> host = generated<T>(count_, shape_);
            data_.emplace(operands{lib_.make(host), lib_.make(host), lib_.make(host), count_});
        }
        const double tolerance = std::is_floating_point_v<T> ? 0.02 : 0;
        const auto check = [&] {
            if (turn_ != 0) {
                turn_ = 0;
                before();
                run();
                turn_ = 0;
            }
            return agrees(work, digest(), tolerance);
        };
        const figure measured(trial{run, check, before});
        r.enter(lib_.name, measured);
        known = count_ > 100'000 ? measured.value / static_cast<double>(count_) : 0;
        if (library::is_ferry && passes != 0)
            enter_copy_limit(r, on_, static_cast<std::size_t>(passes * static_cast<double>(count_ * sizeof(T))));
    }

    library& lib_;
    const device& on_;
    std::size_t count_;
    std::string kind_;
    pattern shape_;
    std::optional<operands> data_;
    std::ptrdiff_t turn_ = 0;
};

/// A function object on one `u32`, and its source for a library that cannot trace it.
#define FERRY_FUNCTOR(name, Result, value)                                                                             \
    struct name {                                                                                                      \
        using result = Result;                                                                                         \
        static constexpr const char* source = #Result " " #name "(uint x) { return " #value "; }";                     \
        static constexpr const char* label = #name;                                                                    \
        template <class T>                                                                                             \
        FERRY_ANYWHERE auto operator()(const T& x) const {                                                             \
            return value;                                                                                              \
        }                                                                                                              \
    };
FERRY_FUNCTOR(is_upper, bool, x >= 0x80000000U)
FERRY_FUNCTOR(is_even, bool, (x & 1U) == 0U)
FERRY_FUNCTOR(affine, uint, x * 3U + 1U)
FERRY_FUNCTOR(halves_swapped, uint, x << 16U | x >> 16U)

struct by_halves {
    template <class T>
    FERRY_ANYWHERE bool operator()(const T& a, const T& b) const {
        return halves_swapped()(a) < halves_swapped()(b);
    }
};

struct added {
    template <class A, class B>
    FERRY_ANYWHERE auto operator()(const A& a, const B& b) const {
        return a + b;
    }
};

} // namespace
} // namespace ferry::bench

/// Defines `void name(library& lib, const device& on)` as a topic.
// NOLINTBEGIN(bugprone-macro-parentheses): the argument is a name.
#define FERRY_SWEEP(name)                                                                                              \
    static void name(library&, const device&);                                                                         \
    static const bool name##_added =                                                                                   \
        add_topic([](const device& on) { library::each(on, [&](library& lib) { name(lib, on); }); });                  \
    static void name([[maybe_unused]] library& lib, const device& on)
// NOLINTEND(bugprone-macro-parentheses)

#endif
