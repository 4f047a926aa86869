#ifndef FERRY_CONTAINER_VECTOR_HPP
#define FERRY_CONTAINER_VECTOR_HPP

#include <ferry/container/range_interface.hpp>
#include <ferry/container/span.hpp>
#include <ferry/memory/raw_vector.hpp>

#include <algorithm>
#include <initializer_list>
#include <optional>
#include <type_traits>
#include <utility>

namespace ferry {

/// Leaves new elements unset: `device_vector<float> v(n, no_init)`.
struct no_init_t {
    explicit no_init_t() = default;
};
inline constexpr no_init_t no_init{};

namespace detail {

/// A constructor's optional last argument: an allocator, or whatever converts to one.
template <class Storage>
struct placement {
    placement() = default;
    template <class Target, class = std::enable_if_t<std::is_convertible_v<const Target&, allocator<Storage>>>>
    placement(const Target& target) : home(allocator<Storage>(target)) {}

    std::optional<any_allocator> home;
};

template <class Storage>
Storage storage_of_target(const context<Storage>&);
template <class Storage>
Storage storage_of_target(const allocator<Storage>&);

/// The storage of a context or an allocator.
template <class Target>
using target_storage_t = decltype(detail::storage_of_target(std::declval<Target>()));

template <class Iterator>
using if_iterator = std::enable_if_t<std::is_base_of_v<std::input_iterator_tag, category_t<Iterator>>>;

} // namespace detail

/// `std::vector` in the memory of a host, OpenCL or CUDA context. An operation that throws leaves it as it was.
template <class T, class Storage>
class device_vector : public detail::range_interface<device_vector<T, Storage>, T, const T, Storage> {
    static_assert(detail::is_storable<T>,
                  "ferry moves elements as bytes, so their type must be trivial to copy-construct and to destroy");
    static_assert(std::is_same_v<T, std::remove_cv_t<T>>, "a vector's element type cannot be const or volatile");
    static_assert(alignof(T) <= detail::block_pool::alignment, "ferry aligns elements to at most 256 bytes");

    using base = detail::range_interface<device_vector, T, const T, Storage>;
    using placement = detail::placement<Storage>;
    static constexpr detail::vector_type type = detail::type_of<T, Storage>;

public:
    using allocator_type = allocator<Storage>;
    using typename base::const_iterator;
    using typename base::iterator;
    using typename base::reference;
    using size_type = std::size_t; // Not the base's: deduction would instantiate a vector to look that up.

    /// A vector that is given no context takes that of the first thing assigned to it, or else the default.
    device_vector() noexcept = default;
    explicit device_vector(const allocator_type& home) noexcept : inner_(home) {}

    explicit device_vector(size_type count, placement where = {}) : inner_(where.home) { resize(count); }
    device_vector(size_type count, no_init_t, placement where = {}) : inner_(where.home) { resize(count, no_init); }
    device_vector(size_type count, const T& value, placement where = {}) : inner_(where.home) { resize(count, value); }
    device_vector(std::initializer_list<T> values, placement where = {}) : inner_(where.home) { assign(values); }

    template <class Iterator, class = detail::if_iterator<Iterator>>
    device_vector(Iterator first, Iterator last, placement where = {}) : inner_(where.home) {
        assign(first, last);
    }

    /// From a host range, a span or a vector of any storage.
    template <class Range, class = detail::range_iterator_t<const Range>,
              class = std::enable_if_t<std::is_constructible_v<T, detail::range_value_t<const Range>>>>
    explicit device_vector(const Range& source, placement where = {}) : inner_(where.home) {
        assign_range(source, "construction");
    }

    template <class Expression, std::enable_if_t<detail::is_expression<Expression>, int> = 0>
    device_vector(const Expression& source, placement where = {}) : inner_(where.home) {
        *this = source;
    }

    /// In the source's context, from its resource.
    device_vector(const device_vector& other) : base() { *this = other; }
    device_vector(device_vector&&) noexcept = default;
    device_vector(device_vector&& other, placement where) {
        if (where.home)
            other.inner_.migrate(type, *where.home);
        swap(other);
    }

    /// Keeps this vector's context.
    device_vector& operator=(const device_vector& other) {
        if (this != &other)
            assign_range(other, "assignment");
        return *this;
    }

    /// Takes the other's context with its elements.
    device_vector& operator=(device_vector&&) noexcept = default;

    template <class Source, class = std::enable_if_t<detail::is_device_range<Source> || detail::is_expression<Source>>>
    device_vector& operator=(const Source& source) {
        if constexpr (detail::is_expression<Source>)
            source.assign_to(*this);
        else
            assign_range(source, "assignment");
        return *this;
    }

    device_vector& operator=(std::initializer_list<T> values) {
        assign(values);
        return *this;
    }

    void assign(size_type count, const T& value) {
        inner_.assign(type, detail::region::repeating(value, count), "assign");
    }
    void assign(std::initializer_list<T> values) { assign(values.begin(), values.end()); }

    template <class Iterator, class = detail::if_iterator<Iterator>>
    void assign(Iterator first, Iterator last) {
        assign_between(first, last, "assign");
    }

    allocator_type get_allocator() const { return inner_.allocator(type).template as<Storage>(); }
    context<Storage> get_context() const { return get_allocator().get_context(); }

    template <class S = Storage, class = std::enable_if_t<detail::is_host<S>>>
    T* data() noexcept {
        return this->begin();
    }
    template <class S = Storage, class = std::enable_if_t<detail::is_host<S>>>
    const T* data() const noexcept {
        return this->begin();
    }

    size_type capacity() const noexcept { return inner_.capacity_in_bytes() / sizeof(T); }
    /// What one buffer of the device can hold, whether or not that much memory is free.
    size_type max_size() const { return detail::raw_vector::max_size(type, inner_.allocator(type)); }
    void reserve(size_type count) {
        inner_.reserve(type, count, "reserve");
        settle();
    }
    void shrink_to_fit() { inner_.shrink_to_fit(type); }
    void clear() { inner_.truncate(type, 0, "clear"); }

    void resize(size_type count, const T& value) { resize_with(count, std::addressof(value)); }
    void resize(size_type count, no_init_t) { resize_with(count, nullptr); }
    void resize(size_type count) {
        alignas(T) std::byte value[sizeof(T)]{}; // Zero padding lets an all-zero element be recognised.
        resize_with(count, ::new (static_cast<void*>(value)) T());
    }

    iterator insert(const_iterator at, const T& value) { return insert(at, 1, value); }
    iterator insert(const_iterator at, std::initializer_list<T> values) {
        return insert(at, values.begin(), values.end());
    }

    iterator insert(const_iterator at, size_type count, const T& value) {
        const auto index = at - this->cbegin();
        const T copy(value);
        inner_.insert(type, checked_index(at, "insert"), detail::region::repeating(copy, count), "insert");
        return this->begin() + index;
    }

    template <class Iterator, class = detail::if_iterator<Iterator>>
    iterator insert(const_iterator at, Iterator first, Iterator last) {
        const auto index = at - this->cbegin();
        const size_type position = checked_index(at, "insert");
        if (this->empty())
            follow(first, last);
        with_region(first, last,
                    [&](const detail::region& source) { inner_.insert(type, position, source, "insert"); });
        return this->begin() + index;
    }

    template <class... Args>
    iterator emplace(const_iterator at, Args&&... args) {
        return insert(at, make(std::forward<Args>(args)...));
    }

    iterator erase(const_iterator at) { return erase(at, at + 1); }
    iterator erase(const_iterator first, const_iterator last) {
        const auto index = first - this->cbegin();
        const size_type begin = checked_index(first, "erase");
        inner_.erase(type, begin, checked_index(last, "erase", begin) - begin);
        return this->begin() + index;
    }

    void push_back(const T& value) {
        const T copy(value); // It may be one of the elements.
        if (inner_.get() == nullptr || inner_.get()->size() + sizeof(T) > inner_.get()->room()) {
            inner_.grow_by_one(type);
            settle();
        }
        detail::buffer& memory = *inner_.get();
        const std::size_t end = memory.size();
        if constexpr (detail::is_host<Storage>)
            ::new (static_cast<void*>(memory.host() + end)) T(copy);
        else
            memory.store(end, copy);
        memory.set_size(end + sizeof(T));
    }

    template <class... Args>
    reference emplace_back(Args&&... args) {
        push_back(make(std::forward<Args>(args)...));
        return this->back();
    }

    void pop_back() {
        if (this->empty())
            detail::fail<std::out_of_range>("pop_back: the vector is empty");
        inner_.get()->prepare_to_move("pop_back");
        inner_.get()->set_size(inner_.get()->size() - sizeof(T));
    }

    void swap(device_vector& other) noexcept { inner_.swap(other.inner_); }
    friend void swap(device_vector& a, device_vector& b) noexcept { a.swap(b); }

    void fill(const T& value) {
        detail::copy(this->elements(), detail::region::repeating(value, this->size()), "fill");
    }

    /// Takes the size and the elements of any host range. Ends an open-ended host loan.
    template <class Range = std::initializer_list<T>>
    void from_host(Range&& range) {
        recall();
        const auto [first, last] = detail::bounds_of(range);
        assign_between(first, last, "from_host");
    }

    /// See `to_host_async`.
    template <class Range, class = std::enable_if_t<detail::outlives_call<Range>>>
    [[nodiscard]] event from_host_async(Range&& range) {
        const auto [first, last] = detail::bounds_of(range);
        if constexpr (detail::is_contiguous_iterator_of<std::remove_const_t<decltype(first)>, T>()) {
            recall();
            event done;
            inner_.overwrite(type, static_cast<size_type>(last - first), "from_host_async",
                             [&, start = first](const detail::region& target) {
                                 done = detail::start_copy(target, detail::region_at(start, target.count),
                                                           detail::direction::up, nullptr);
                             });
            return done;
        }
        from_host(range);
        return {};
    }

    /// These two run in order with a native queue or stream on the same device.
    template <class Range, class Queue, class = detail::if_native_queue<Storage, Queue>>
    void from_host(Range&& range, const Queue& queue) {
        detail::in_order_with(context_beside(queue), queue, [&] { from_host(range); });
    }
    template <class Queue, class = detail::if_native_queue<Storage, Queue>>
    void fill(const T& value, const Queue& queue) {
        detail::in_order_with(context_beside(queue), queue, [&] { fill(value); });
    }

    /// Moves the elements to memory from `target`. An equal allocator costs nothing. Ends an open-ended host loan.
    void migrate(const allocator_type& target) { inner_.migrate(type, target); }

private:
    friend detail::access;
    device_vector(detail::access, detail::raw_vector&& raw) : inner_(std::move(raw)) { settle(); }

    template <class... Args>
    static T make(Args&&... args) {
        if constexpr (std::is_constructible_v<T, Args...>)
            return T(std::forward<Args>(args)...);
        else
            return T{std::forward<Args>(args)...};
    }

    /// Real references see the memory without asking the buffer, so it cannot put off writing zeros.
    void settle() {
        if constexpr (detail::is_host<Storage>)
            if (inner_.get() != nullptr)
                this->elements().open(detail::use::read, detail::side::device, "resize");
    }

    void recall() {
        if (inner_.get() != nullptr)
            inner_.get()->recall();
    }

    void resize_with(size_type count, const void* value) {
        inner_.resize(type, count, value, "resize");
        settle();
    }

    size_type checked_index(const_iterator at, const char* operation, size_type least = 0) const {
        const auto index = static_cast<size_type>(at - this->cbegin());
        if (index < least || index > this->size())
            detail::fail<std::out_of_range>(operation, ": position ", at - this->cbegin(), " is not between ", least,
                                            " and the size, ", this->size());
        return index;
    }

    template <class Queue>
    context<Storage> context_beside(const Queue& queue) {
        if constexpr (std::is_convertible_v<const Queue&, allocator_type>)
            if (inner_.is_unplaced())
                migrate(queue);
        return get_context();
    }

    template <class Iterator, class Sentinel, class Use>
    void with_region(Iterator first, Sentinel last, const Use& use) const {
        detail::with_region<T>(
            type, first, last, [&] { return inner_.allocator(type); }, use);
    }

    template <class Iterator, class Sentinel>
    void follow([[maybe_unused]] const Iterator& first, [[maybe_unused]] const Sentinel& last) {
        if constexpr (detail::is_element_iterator<Iterator>)
            if (first != last)
                inner_.follow(type, first.region_of(0).allocator());
    }

    template <class Iterator, class Sentinel>
    void assign_between(Iterator first, Sentinel last, const char* operation) {
        follow(first, last);
        with_region(first, last, [&](const detail::region& source) { inner_.assign(type, source, operation); });
        settle();
    }

    template <class Range>
    void assign_range(const Range& source, const char* operation) {
        if constexpr (detail::is_device_vector<Range>)
            if (detail::access::inner(source).has_context())
                inner_.follow(type, source.get_allocator());
        const auto [first, last] = detail::bounds_of(source);
        assign_between(first, last, operation);
    }

    detail::raw_vector inner_;
};

template <class Iterator, class = detail::if_iterator<Iterator>>
device_vector(Iterator, Iterator) -> device_vector<detail::iterator_value_t<Iterator>>;
template <class Iterator, class Target, class = detail::if_iterator<Iterator>>
device_vector(Iterator, Iterator, Target)
    -> device_vector<detail::iterator_value_t<Iterator>, detail::target_storage_t<Target>>;
template <class T, class Target>
device_vector(std::size_t, T, Target) -> device_vector<T, detail::target_storage_t<Target>>;
template <class T, class Target>
device_vector(std::initializer_list<T>, Target) -> device_vector<T, detail::target_storage_t<Target>>;
template <class Range, class = std::enable_if_t<!detail::is_device_range<Range>>>
device_vector(const Range&) -> device_vector<detail::range_value_t<const Range>>;
template <class T, class Storage>
device_vector(const device_span<T, Storage>&) -> device_vector<std::remove_const_t<T>, Storage>;
template <class Range, class Target>
device_vector(const Range&, Target)
    -> device_vector<detail::range_value_t<const Range>, detail::target_storage_t<Target>>;

} // namespace ferry

#endif
