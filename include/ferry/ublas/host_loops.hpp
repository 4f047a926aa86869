#ifndef FERRY_UBLAS_HOST_LOOPS_HPP
#define FERRY_UBLAS_HOST_LOOPS_HPP

// Statements whose operands are all on the host, as plain loops. They take those that are too short to repay one of
// ferry's statements, and those over a matrix that is not read in storage order, for which two loops beat one.

#include <ferry/core/parallel.hpp>
#include <ferry/ublas/matrix_products.hpp>
#include <ferry/ublas/vector_products.hpp>

#include <algorithm>
#include <cstddef>
#include <new>
#include <type_traits>

namespace ferry::detail::ublas {

/// Up to this many elements or multiplications, neither other threads nor a BLAS nor a device would be done sooner.
inline constexpr std::size_t serial_work = 32 * kib;
/// A result of up to this many bytes may wait on the stack until its operands have been read.
inline constexpr std::size_t stack_result = 4 * kib;

/// Evaluates an expression over a target's lines: its rows or its columns as it is stored, or a vector as one line.
template <class E, bool ByRows>
class lines_of {
    static auto bind(const E& e, to_pointers* binder) {
        if constexpr (is_matrix<E>)
            return translate(e, at(binder, placeholder<std::size_t, 0>(), placeholder<std::size_t, 1>()));
        else
            return translate(e, in_order{binder});
    }

public:
    lines_of(const E& e, to_pointers* binder) : node_(bind(e, binder)) {}

    auto operator()(std::size_t line, std::size_t k) const {
        return node_.template at<true>({k, 0, {ByRows ? &line : &k, ByRows ? &k : &line}});
    }

private:
    decltype(bind(std::declval<const E&>(), nullptr)) node_;
};

struct operands_of : operand_list {
    template <class E>
    explicit operands_of(const E& e) {
        to_pointers binder{{}, this};
        const lines_of<E, false> bound(e, &binder);
    }
};

/// One of uBLAS's assignments, `Functor`, from an expression to a target of its shape, on the host.
template <class Functor, class Target, class E>
class host_assignment {
    using T = typename Target::value_type;
    static constexpr bool by_rows = is_stored_by_rows<Target>();
    static constexpr bool reorders = contains<is_reordering, E>::value;

public:
    /// Returns false, having written nothing, unless these loops can and should do it. The rarer ways bind the operands
    /// afresh, so that the usual one keeps them in registers.
    [[gnu::flatten]] static bool run(const Target& target, const E& e) {
        const host_assignment bound(target, e);
        const to_pointers& found = bound.binder_;
        if (bound.first_ == nullptr || !found.possible || found.work > serial_work)
            return false;
        if (reorders ? found.reads_target : found.out_of_step)
            return run_through_stack(target, e);
        if (bound.count() > serial_work)
            return is_matrix<E> && run_on_threads(target, e);
        bound.update({0, bound.lines_.size1}, {0, bound.lines_.size2}, bound.value_);
        return true;
    }

private:
    host_assignment(const Target& target, const E& e)
        : binder_{view_of(target)}, lines_(by_rows ? binder_.target : binder_.target.transposed()),
          value_(e, &binder_) {
        if (std::byte* const memory = lines_.on_host(true); memory != nullptr && lines_.runs_forwards())
            first_ = reinterpret_cast<T*>(memory) + lines_.first;
    }

    std::size_t count() const { return lines_.size1 * lines_.size2; }

    /// Applies `value(line, k)` to these places of these lines.
    template <class Value>
    void update(extent lines, extent places, const Value& value) const {
        for (std::size_t line = lines.begin; line < lines.end; ++line)
            for (std::size_t k = places.begin; k < places.end; ++k)
                Functor::apply(first_[line * lines_.step1 + k * lines_.step2], value(line, k));
    }

    [[gnu::noinline]] static bool run_through_stack(const Target& target, const E& e) {
        using result = typename E::value_type;
        const host_assignment bound(target, e);
        const std::size_t length = bound.lines_.size2;
        if (bound.count() > stack_result / sizeof(result))
            return false;
        alignas(result) std::byte room[stack_result];
        auto* const saved = reinterpret_cast<result*>(room);
        for (std::size_t line = 0; line < bound.lines_.size1; ++line)
            for (std::size_t k = 0; k < length; ++k)
                ::new (static_cast<void*>(saved + line * length + k)) result(bound.value_(line, k));
        bound.update({0, bound.lines_.size1}, {0, length},
                     [&](std::size_t line, std::size_t k) { return saved[line * length + k]; });
        return true;
    }

    [[gnu::noinline]] static bool run_on_threads([[maybe_unused]] const Target& target, [[maybe_unused]] const E& e) {
        if constexpr (is_matrix<E>) {
            const view lines = by_rows ? view_of(target) : view_of(target).transposed();
            if (!lines.owner->on_host() ||
                std::min(lines.size1, lines.size2) < team_size(lines.size1 * lines.size2 / serial_work + 2))
                return false;
            parallel_for(lines.size1, divide_up(serial_work / 2, lines.size2),
                         [&](extent mine) { run_lines(target, e, mine); });
        }
        return true;
    }

    /// Short stretches of each line keep what one reads of a transposed operand in the cache for the next.
    [[gnu::noinline, gnu::flatten]] static void run_lines(const Target& target, const E& e, extent lines) {
        const host_assignment bound(target, e);
        const std::size_t length = bound.lines_.size2;
        const std::size_t stretch = reorders ? 128 : length;
        for (std::size_t begin = 0; begin < length; begin += stretch)
            bound.update(lines, {begin, std::min(begin + stretch, length)}, bound.value_);
    }

    to_pointers binder_;
    view lines_;
    lines_of<E, by_rows> value_;
    T* first_ = nullptr;
};

template <class Functor, class Target, class E>
bool assigned_on_host(const Target& target, const E& e) {
    return host_assignment<Functor, Target, E>::run(target, e);
}

} // namespace ferry::detail::ublas

#endif
