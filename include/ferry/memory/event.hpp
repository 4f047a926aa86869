#ifndef FERRY_MEMORY_EVENT_HPP
#define FERRY_MEMORY_EVENT_HPP

#include <ferry/memory/copy.hpp>

#include <chrono>
#include <future>
#include <memory>
#include <utility>

namespace ferry {

/// An asynchronous transfer. The host range belongs to the transfer until `wait` returns or the event is destroyed.
class event {
public:
    /// Complete from the start.
    event() = default;
    event(event&&) noexcept = default;

    /// Waits for the transfer that this event stood for.
    event& operator=(event other) noexcept {
        std::swap(done_, other.done_);
        std::swap(keeper_, other.keeper_);
        return *this;
    }

    /// Waits. An error that `wait` did not collect is written to stderr.
    ~event() {
        try {
            wait();
        } catch (const std::exception& failure) {
            detail::report(failure.what());
        }
    }

    bool ready() const {
        return !done_.valid() || done_.wait_for(std::chrono::seconds(0)) == std::future_status::ready;
    }

    /// Throws the transfer's error, once.
    void wait() {
        if (const auto done = std::move(done_); done.valid())
            done.get();
    }

private:
    friend detail::access;
    event(detail::access, std::shared_future<void> done, std::shared_ptr<void> keeper)
        : done_(std::move(done)), keeper_(std::move(keeper)) {}

    std::shared_future<void> done_;
    std::shared_ptr<void> keeper_; ///< A wrapped span's buffer, whose destructor would wait.
};

namespace detail {

/// Starts a copy between a region and contiguous host memory. Where the elements can be seen through real references,
/// or need a kernel to gather them, the copy is done here and now.
inline event start_copy(const region& elements, const region& host, direction way, std::shared_ptr<void> keeper) {
    const char* cause = way == direction::up ? "from_host_async" : "to_host_async";
    if (elements.count != 0 && elements.dense() && !elements.in_host_memory() && !elements.owner->is_lent_to_host())
        return access::make<event>(elements.owner->start_transfer(elements.bytes(), way, host.raw, cause),
                                   std::move(keeper));
    if (way == direction::up)
        copy(elements, host, cause);
    else
        copy(host, elements, cause);
    return {};
}

} // namespace detail
} // namespace ferry

#endif
