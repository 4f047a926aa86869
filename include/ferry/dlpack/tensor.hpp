#ifndef FERRY_DLPACK_TENSOR_HPP
#define FERRY_DLPACK_TENSOR_HPP

// DLPack's managed tensors and element types, across its versions.

#include <ferry/core/error.hpp>
#include <ferry/expression/kernel_type.hpp>

#include <dlpack/dlpack.h>

#include <cstdint>
#include <iterator>
#include <memory>
#include <string>
#include <type_traits>

namespace ferry {

struct dlpack_deleter {
    template <class Managed>
    void operator()(Managed* tensor) const noexcept {
        if (tensor->deleter != nullptr)
            tensor->deleter(tensor);
    }
};

/// Owns a `DLManagedTensor` or a `DLManagedTensorVersioned`. `release()` hands it to a consumer.
template <class Managed = DLManagedTensor>
using dlpack_ptr = std::unique_ptr<Managed, dlpack_deleter>;

namespace detail::dlpack {

// What only a versioned tensor has. `label` returns whether the tensor now says that it is read-only.

inline bool label(DLManagedTensor&, bool /*read_only*/) { return false; }
inline void check_label(const DLManagedTensor&, bool /*writable*/) {}

#ifdef DLPACK_MAJOR_VERSION

inline bool label(DLManagedTensorVersioned& tensor, bool read_only) {
    tensor.version = {DLPACK_MAJOR_VERSION, DLPACK_MINOR_VERSION};
    tensor.flags = read_only ? DLPACK_FLAG_BITMASK_READ_ONLY : 0;
    return read_only;
}

inline void check_label(const DLManagedTensorVersioned& tensor, bool writable) {
    if (tensor.version.major != DLPACK_MAJOR_VERSION)
        fail<error>("from_dlpack: the tensor is of DLPack ", tensor.version.major, ", and this program of DLPack ",
                    DLPACK_MAJOR_VERSION);
    if (writable && (tensor.flags & DLPACK_FLAG_BITMASK_READ_ONLY) != 0)
        fail<error>("from_dlpack: the tensor is read-only, so ask for const elements");
}

#endif

template <class T>
constexpr DLDataType dtype_of() {
    constexpr kernel_type::kind_t kind = kernel_type_of<std::remove_const_t<T>>.kind;
    static_assert(kind <= kernel_type::complex,
                  "DLPack carries only numbers; share a struct's members one by one, with v.member(&T::x)");
    constexpr std::uint8_t boolean = 6; // kDLBool, which headers before 0.8 do not name.
    constexpr std::uint8_t codes[] = {boolean, kDLInt, kDLUInt, kDLFloat, kDLComplex};
    return {codes[kind], 8 * sizeof(T), 1};
}

/// As NumPy spells it, which also tells any two types apart.
inline std::string name_of(DLDataType type) {
    constexpr const char* codes[] = {"int", "uint", "float", "handle", "bfloat", "complex", "bool"};
    return text(type.code < std::size(codes) ? codes[type.code] : text("type ", type.code, " of width "), type.bits,
                type.lanes != 1 ? text('x', type.lanes) : "");
}

} // namespace detail::dlpack
} // namespace ferry

#endif
