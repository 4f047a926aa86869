#ifndef FERRY_UBLAS_LENT_ARRAY_HPP
#define FERRY_UBLAS_LENT_ARRAY_HPP

#include <ferry/device_vector.hpp>

#include <boost/numeric/ublas/exception.hpp>
#include <boost/numeric/ublas/storage.hpp>

#include <cstddef>
#include <iterator>
#include <type_traits>
#include <utility>

namespace ferry::detail::ublas {

namespace stock = boost::numeric::ublas;

/// A device_vector as uBLAS's storage. uBLAS needs real references, so the first access lends the whole vector to the
/// host until something ends that loan. `WritesThroughConst` is for uBLAS's sparse containers, which do.
template <class T, class Storage, bool WritesThroughConst = false>
class lent_array {
public:
    using size_type = std::size_t;
    using difference_type = std::ptrdiff_t;
    using value_type = T;
    using reference = T&;
    using const_reference = const T&;
    using pointer = T*;
    using const_pointer = const T*;
    using iterator = T*;
    using const_iterator = const T*;
    using reverse_iterator = std::reverse_iterator<iterator>;
    using const_reverse_iterator = std::reverse_iterator<const_iterator>;

    lent_array() = default;
    explicit lent_array(size_type count) { resize(count); }
    lent_array(size_type count, const T& value) : vector_(count, value) {}
    lent_array(device_vector<T, Storage> elements) noexcept : vector_(std::move(elements)) {}

    /// The elements with no loan, for ferry's own expressions and algorithms.
    device_vector<T, Storage>& vector() noexcept { return vector_; }
    const device_vector<T, Storage>& vector() const noexcept { return vector_; }

    size_type size() const noexcept { return vector_.size(); }
    size_type max_size() const { return vector_.max_size(); }
    bool empty() const noexcept { return vector_.empty(); }

    /// As uBLAS's own array, it keeps nothing and leaves numbers unset, except where zeros cost nothing.
    void resize(size_type count) {
        if (count == size())
            return;
        vector_.clear();
        if constexpr (is_host<Storage> && std::is_arithmetic_v<T>)
            vector_.resize(count, no_init);
        else
            vector_.resize(count);
    }
    void resize(size_type count, T value) { vector_.resize(count, value); }

    [[gnu::always_inline]] reference operator[](size_type index) { return lent(true)[checked(index)]; }
    [[gnu::always_inline]] const_reference operator[](size_type index) const {
        return lent(WritesThroughConst)[checked(index)];
    }

    iterator begin() { return empty() ? nullptr : lent(true); }
    const_iterator begin() const { return empty() ? nullptr : lent(WritesThroughConst); }
    iterator end() { return begin() + size(); }
    const_iterator end() const { return begin() + size(); }
    const_iterator cbegin() const { return begin(); }
    const_iterator cend() const { return end(); }
    reverse_iterator rbegin() { return reverse_iterator(end()); }
    reverse_iterator rend() { return reverse_iterator(begin()); }
    const_reverse_iterator rbegin() const { return const_reverse_iterator(end()); }
    const_reverse_iterator rend() const { return const_reverse_iterator(begin()); }
    const_reverse_iterator crbegin() const { return rbegin(); }
    const_reverse_iterator crend() const { return rend(); }

    void swap(lent_array& other) noexcept { vector_.swap(other.vector_); }
    friend void swap(lent_array& a, lent_array& b) noexcept { a.swap(b); }
    lent_array& assign_temporary(lent_array& other) noexcept {
        swap(other);
        return *this;
    }

    /// Move assignment, except that references into an array of the same size stay valid, as they do in uBLAS.
    void take(lent_array& other) {
        if (size() == other.size() && memory() != nullptr && (is_host<Storage> || memory()->has_open_loan(false)))
            vector_ = other.vector_;
        else
            vector_ = std::move(other.vector_);
    }

    /// The archive is the same as `unbounded_array`'s.
    template <class Archive>
    void serialize(Archive& archive, unsigned /*version*/) {
        boost::serialization::collection_size_type count(size());
        archive& boost::serialization::make_nvp("size", count);
        const auto pass = [&](const auto& view) {
            archive& boost::serialization::make_array(const_cast<T*>(view.data()), count);
        };
        if constexpr (Archive::is_loading::value) {
            resize(std::as_const(count));
            pass(host_view(vector_));
        } else {
            pass(host_view(std::as_const(vector_)));
        }
    }

private:
    buffer* memory() const { return access::inner(vector_).get(); }

    [[gnu::always_inline]] T* lent([[maybe_unused]] bool writable) const {
        if constexpr (is_host<Storage>)
            return reinterpret_cast<T*>(memory()->host());
        else
            return reinterpret_cast<T*>(memory()->lend_open_ended(writable, "uBLAS element access"));
    }

    size_type checked(size_type index) const {
        BOOST_UBLAS_CHECK(index < size(), stock::bad_index());
        return index;
    }

    device_vector<T, Storage> vector_;
};

/// Throws what uBLAS throws for this when its checks are on.
[[gnu::cold, gnu::noinline]] inline void refuse_sizes(std::size_t a, std::size_t b) {
    stock::bad_argument(text("ferry: the sizes in a uBLAS statement differ: ", a, " and ", b).c_str()).raise();
}

inline std::size_t same_size(std::size_t a, std::size_t b) {
    if (a != b)
        refuse_sizes(a, b);
    return a;
}

} // namespace ferry::detail::ublas

#endif
