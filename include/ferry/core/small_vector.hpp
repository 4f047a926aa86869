#ifndef FERRY_CORE_SMALL_VECTOR_HPP
#define FERRY_CORE_SMALL_VECTOR_HPP

#include <cstddef>
#include <initializer_list>
#include <new>
#include <type_traits>

namespace ferry::detail {

/// A list that is only added to, and needs no heap for its first `N` elements. Boost.Container's takes each of the
/// user's files a third of a second to compile.
template <class T, std::size_t N>
class small_vector {
    static_assert(std::is_trivially_copy_constructible_v<T> && std::is_trivially_destructible_v<T>);

public:
    static constexpr std::size_t static_capacity = N;

    small_vector() {} // NOLINT(modernize-use-equals-default): value-initialisation would zero the storage.
    small_vector(std::initializer_list<T> values) { append(values); }
    small_vector(const small_vector&) = delete;
    small_vector& operator=(const small_vector&) = delete;
    ~small_vector() { release(); }

    std::size_t size() const { return size_; }
    [[nodiscard]] bool empty() const { return size_ == 0; }
    T* data() { return data_; }
    T* begin() { return data_; }
    T* end() { return data_ + size_; }
    const T* begin() const { return data_; }
    const T* end() const { return data_ + size_; }
    T& operator[](std::size_t i) { return data_[i]; }
    const T& operator[](std::size_t i) const { return data_[i]; }
    T& front() { return data_[0]; }
    T& back() { return data_[size_ - 1]; }

    void reserve(std::size_t count) {
        if (count > capacity_)
            grow(count);
    }

    T& push_back(T value) {
        if (size_ == capacity_)
            grow(2 * capacity_);
        return *::new (static_cast<void*>(data_ + size_++)) T(value);
    }

    void append(std::initializer_list<T> values) {
        for (const T& value : values)
            push_back(value);
    }

private:
    static constexpr std::size_t width = sizeof(T);

    [[gnu::cold, gnu::noinline]] void grow(std::size_t capacity) {
        const std::size_t bytes = capacity * width;
        T* const larger = static_cast<T*>(::operator new(bytes));
        for (std::size_t i = 0; i < size_; ++i)
            ::new (static_cast<void*>(larger + i)) T(data_[i]);
        release();
        data_ = larger;
        capacity_ = capacity;
    }

    void release() {
        if (capacity_ != N)
            ::operator delete(data_);
    }

    alignas(T) std::byte local_[N * width];
    T* data_ = reinterpret_cast<T*>(local_);
    std::size_t size_ = 0;
    std::size_t capacity_ = N;
};

} // namespace ferry::detail

#endif
