#ifndef FERRY_CORE_LIFETIME_HPP
#define FERRY_CORE_LIFETIME_HPP

// Drivers shut down during exit, in no fixed order with the user's static vectors. So what is shared by the process is
// never destroyed, and once exit has begun no handle is given back to a driver.

#include <atomic>
#include <cstdint>
#include <iterator>
#include <map>
#include <memory>
#include <mutex>
#include <utility>
#include <vector>

namespace ferry::detail {

inline std::atomic<bool> exiting{false};

/// Holds an object that is never destroyed.
template <class T>
class immortal {
public:
    template <class... Args>
    explicit immortal(Args&&... args) : value_(std::forward<Args>(args)...) {}
    immortal(const immortal&) = delete;
    immortal& operator=(const immortal&) = delete;
    ~immortal() {} // NOLINT(modernize-use-equals-default): the union would delete it.

    T& operator*() { return value_; }
    T* operator->() { return &value_; }

private:
    union {
        T value_;
    };
};

/// A pointer to an object that outlives every user. Copying it touches no reference count.
template <class T>
std::shared_ptr<T> unowned(T& object) {
    return std::shared_ptr<T>(std::shared_ptr<void>(), &object);
}

/// The part of a `registry` that is compiled once for all types.
class untyped_registry {
protected:
    using key_type = std::pair<std::uintptr_t, std::uintptr_t>;

    static key_type untyped(std::uintptr_t number) { return {number, 0}; }
    static key_type untyped(int number) { return {static_cast<std::uintptr_t>(number), 0}; }
    static key_type untyped(const void* address) { return {reinterpret_cast<std::uintptr_t>(address), 0}; }
    template <class A, class B>
    static key_type untyped(const std::pair<A, B>& both) {
        return {untyped(both.first).first, untyped(both.second).first};
    }

    struct entry {
        std::weak_ptr<void> object;
        std::shared_ptr<void> keeper;
    };

    std::shared_ptr<void> find(const key_type& key) const {
        const auto found = entries_.find(key);
        return found != entries_.end() ? found->second.object.lock() : nullptr;
    }

    void add(const key_type& key, const std::shared_ptr<void>& object, bool permanent) {
        for (auto it = entries_.begin(); it != entries_.end();)
            it = it->second.object.expired() ? entries_.erase(it) : std::next(it);
        entries_.emplace(key, entry{object, permanent ? object : nullptr});
    }

    std::mutex mutex_;
    std::map<key_type, entry> entries_;
};

/// Gives everyone who asks for a key the same object, for as long as anyone holds it. A key is a number, an
/// address or a pair of those.
template <class Key, class T>
class registry : untyped_registry {
public:
    /// `make()` returns a `shared_ptr<T>`. A `permanent` object is never destroyed.
    template <class Make>
    std::shared_ptr<T> get(const Key& key, bool permanent, Make make) {
        const std::lock_guard lock(mutex_);
        std::shared_ptr<void> object = find(untyped(key));
        if (!object)
            add(untyped(key), object = make(), permanent);
        return std::static_pointer_cast<T>(object);
    }

    std::vector<std::shared_ptr<T>> living() {
        std::vector<std::shared_ptr<T>> result;
        const std::lock_guard lock(mutex_);
        result.reserve(entries_.size());
        for (const auto& item : entries_)
            if (const auto object = item.second.object.lock())
                result.push_back(std::static_pointer_cast<T>(object));
        return result;
    }
};

} // namespace ferry::detail

#endif
