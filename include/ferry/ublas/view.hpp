#ifndef FERRY_UBLAS_VIEW_HPP
#define FERRY_UBLAS_VIEW_HPP

// Where the elements of a container, or of a range, slice, row or column of one, lie. `view_of(e)` exists for these.

#include <ferry/expression/kernel_type.hpp>
#include <ferry/ublas/lent_array.hpp>

#include <boost/numeric/ublas/matrix.hpp>
#include <boost/numeric/ublas/matrix_proxy.hpp>
#include <boost/numeric/ublas/vector.hpp>
#include <boost/numeric/ublas/vector_proxy.hpp>

#include <cstddef>
#include <type_traits>

namespace ferry::detail::ublas {

inline bool is_on_host_side(const buffer* memory) {
    return memory != nullptr && (memory->on_host() || memory->has_open_loan(false));
}

/// Element (i, j) is element `first + i * step1 + j * step2` of a buffer. A vector has one column. A negative step has
/// wrapped around.
struct view {
    buffer* owner;
    std::size_t width;
    std::size_t first;
    std::size_t size1;
    std::size_t size2;
    std::size_t step1;
    std::size_t step2;
    bool in_host_storage = false;

    template <class T, class Storage>
    static view of(const device_vector<T, Storage>& v) {
        return {access::inner(v).get(), sizeof(T), 0, v.size(), 1, 1, 1, is_host<Storage>};
    }

    /// The whole buffer, if it is in host memory or on open-ended loan to the host. Otherwise null.
    std::byte* on_host(bool writable) const {
        if (owner == nullptr)
            return nullptr;
        return in_host_storage || owner->has_open_loan(writable) ? owner->host() : in_host_memory(*owner);
    }

    view transposed() const { return {owner, width, first, size2, size1, step2, step1, in_host_storage}; }
    view rows(std::size_t start, std::ptrdiff_t step, std::size_t count) const {
        return {owner, width,          first + start * step1, count, size2, step1 * static_cast<std::size_t>(step),
                step2, in_host_storage};
    }
    view columns(std::size_t start, std::ptrdiff_t step, std::size_t count) const {
        return transposed().rows(start, step, count).transposed();
    }

    /// ferry's spans run forwards. Slices that do not are left to uBLAS.
    bool runs_forwards() const {
        return (size1 < 2 || static_cast<std::ptrdiff_t>(step1) > 0) &&
               (size2 < 2 || static_cast<std::ptrdiff_t>(step2) > 0);
    }
    /// Each row is contiguous, and rows do not overlap.
    bool has_contiguous_rows() const { return step2 == 1 && step1 >= size2; }
    bool is_packed_by_rows() const { return (size2 < 2 || step2 == 1) && (size1 < 2 || step1 == size2); }

    bool starts_and_steps_as(const view& other) const {
        return first == other.first && step1 == other.step1 && step2 == other.step2;
    }

    region column() const { return {owner, nullptr, first * width, (size1 < 2 ? 1 : step1) * width, size1, width}; }

    /// Everything from the first element to the last.
    region covered() const {
        const std::size_t count = size1 == 0 || size2 == 0 ? 0 : (size1 - 1) * step1 + (size2 - 1) * step2 + 1;
        return {owner, nullptr, first * width, width, count, width};
    }

private:
    [[gnu::noinline]] static std::byte* in_host_memory(buffer& memory) {
        return memory.on_host() ? memory.open({0, memory.size()}, use::read, side::host, "a uBLAS statement").pointer()
                                : nullptr;
    }
};

template <class E, class = void>
struct viewer {};

template <class E>
auto view_of(const E& e) -> decltype(viewer<E>::get(e)) {
    return viewer<E>::get(e);
}

template <class E>
using view_t = decltype(view_of(std::declval<const E&>()));
template <class E>
inline constexpr bool is_view = is_valid<view_t, E>;
template <class E>
using if_view = std::enable_if_t<is_view<E>>;

template <class T, class Storage>
struct viewer<stock::vector<T, lent_array<T, Storage>>, std::enable_if_t<are_numbers<T>>> {
    static view get(const stock::vector<T, lent_array<T, Storage>>& v) { return view::of(v.data().vector()); }
};

template <class T, class Layout, class Storage>
struct viewer<stock::matrix<T, Layout, lent_array<T, Storage>>, std::enable_if_t<are_numbers<T>>> {
    static view get(const stock::matrix<T, Layout, lent_array<T, Storage>>& m) {
        constexpr bool by_rows = std::is_same_v<typename Layout::orientation_category, stock::row_major_tag>;
        return {view::of(m.data().vector()).owner, sizeof(T),       0, m.size1(), m.size2(), by_rows ? m.size2() : 1,
                by_rows ? 1 : m.size1(),           is_host<Storage>};
    }
};

template <class T, class Storage>
struct viewer<stock::vector<T, device_vector<T, Storage>>> : viewer<stock::vector<T, lent_array<T, Storage>>> {};
template <class T, class Layout, class Storage>
struct viewer<stock::matrix<T, Layout, device_vector<T, Storage>>>
    : viewer<stock::matrix<T, Layout, lent_array<T, Storage>>> {};

#define FERRY_VIEWER(Proxy, ...)                                                                                       \
    template <class E>                                                                                                 \
    struct viewer<stock::Proxy<E>, if_view<std::remove_const_t<E>>> {                                                  \
        static view get(const stock::Proxy<E>& e) { return __VA_ARGS__; }                                              \
    };
FERRY_VIEWER(vector_reference, view_of(e.expression()))
FERRY_VIEWER(matrix_reference, view_of(e.expression()))
FERRY_VIEWER(vector_range, view_of(e.data()).rows(e.start(), 1, e.size()))
FERRY_VIEWER(vector_slice, view_of(e.data()).rows(e.start(), e.stride(), e.size()))
FERRY_VIEWER(matrix_row, view_of(e.data()).rows(e.index(), 1, 1).transposed())
FERRY_VIEWER(matrix_column, view_of(e.data()).columns(e.index(), 1, 1))
FERRY_VIEWER(matrix_range, view_of(e.data()).rows(e.start1(), 1, e.size1()).columns(e.start2(), 1, e.size2()))
FERRY_VIEWER(matrix_slice,
             view_of(e.data()).rows(e.start1(), e.stride1(), e.size1()).columns(e.start2(), e.stride2(), e.size2()))
#undef FERRY_VIEWER

template <class E, class T>
struct viewer<stock::matrix_unary2<E, stock::scalar_identity<T>>, if_view<std::remove_const_t<E>>> {
    static view get(const stock::matrix_unary2<E, stock::scalar_identity<T>>& e) {
        return view_of(e.expression()).transposed();
    }
};

} // namespace ferry::detail::ublas

#endif
