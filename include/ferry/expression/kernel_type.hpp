#ifndef FERRY_EXPRESSION_KERNEL_TYPE_HPP
#define FERRY_EXPRESSION_KERNEL_TYPE_HPP

#include <complex>
#include <cstddef>
#include <cstdint>
#include <type_traits>

namespace ferry::detail {

template <class T>
inline constexpr bool is_complex = false;
template <class T>
inline constexpr bool is_complex<std::complex<T>> = true;

template <class T>
struct real_of {
    using type = T;
};
template <class T>
struct real_of<std::complex<T>> {
    using type = T;
};
template <class T>
using real_t = typename real_of<T>::type;

/// A value with a position or a count beside it, for reductions and scans that need both.
template <class T, class Index = std::uint64_t>
struct indexed {
    Index index;
    T value;
};

/// What a kernel needs to know of a C++ type. Any type that is no number is opaque: it can be moved and chosen.
struct kernel_type {
    enum kind_t { boolean, signed_integer, unsigned_integer, real, complex, indexed, opaque };

    kind_t kind;
    std::size_t size;
    std::size_t alignment;
    const kernel_type* inner; ///< Of a complex or indexed type.
    std::size_t index_size = 0;

    constexpr bool is_integer() const { return kind <= unsigned_integer; }
    /// Whether the order of operations can change the last bits.
    constexpr bool is_rounded() const {
        return kind == indexed ? inner->is_rounded() : kind == real || kind == complex;
    }
    constexpr bool is_number() const { return kind <= complex; }
    /// Whether a kernel writes all of it, in pieces of at least 32 bits.
    constexpr bool is_whole_words() const { return is_number() && alignment >= 4; }
};

template <class T>
struct kernel_type_holder {
    static constexpr kernel_type::kind_t kind() {
        if constexpr (std::is_enum_v<T>)
            return kernel_type_holder<std::underlying_type_t<T>>::kind();
        else if constexpr (std::is_same_v<T, bool>)
            return kernel_type::boolean;
        else if constexpr (!std::is_arithmetic_v<T> || sizeof(T) > 8)
            return kernel_type::opaque;
        else if constexpr (std::is_floating_point_v<T>)
            return kernel_type::real;
        else
            return std::is_signed_v<T> ? kernel_type::signed_integer : kernel_type::unsigned_integer;
    }
    static constexpr kernel_type value{kind(), sizeof(T), alignof(T), nullptr};
};

template <class T>
struct kernel_type_holder<std::complex<T>> {
    using part = kernel_type_holder<T>;
    static constexpr kernel_type value{part::kind() == kernel_type::real ? kernel_type::complex : kernel_type::opaque,
                                       sizeof(std::complex<T>), alignof(std::complex<T>), &part::value};
};

template <class T, class Index>
struct kernel_type_holder<indexed<T, Index>> {
    static constexpr kernel_type value{kernel_type::indexed, sizeof(indexed<T, Index>), alignof(indexed<T, Index>),
                                       &kernel_type_holder<T>::value, sizeof(Index)};
};

template <class T>
inline constexpr const kernel_type& kernel_type_of = kernel_type_holder<T>::value;

/// Whether a kernel can compute with these types, and not merely move them.
template <class... T>
inline constexpr bool are_numbers = (kernel_type_of<T>.is_number() && ...);

} // namespace ferry::detail

#endif
