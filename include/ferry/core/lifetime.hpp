#ifndef FERRY_CORE_LIFETIME_HPP
#define FERRY_CORE_LIFETIME_HPP

// Drivers shut down during exit, in no fixed order with the user's static vectors. So what is shared by the process is
// never destroyed, and once exit has begun no handle is given back to a driver.

#include <atomic>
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

/// Gives everyone who asks for a key the same object, for as long as anyone holds it.
template <class Key, class T>
class registry {
public:
    /// `make()` returns a `shared_ptr<T>`. A `permanent` object is never destroyed.
    template <class Make>
    std::shared_ptr<T> get(const Key& key, bool permanent, Make make) {
        const std::lock_guard lock(mutex_);
        std::shared_ptr<T> object = entries_[key].object.lock();
        if (!object) {
            object = make();
            for (auto it = entries_.begin(); it != entries_.end();)
                it = it->second.object.expired() ? entries_.erase(it) : std::next(it);
            entries_[key] = {object, permanent ? object : nullptr};
        }
        return object;
    }

    std::vector<std::shared_ptr<T>> living() {
        std::vector<std::shared_ptr<T>> result;
        const std::lock_guard lock(mutex_);
        result.reserve(entries_.size());
        for (const auto& item : entries_)
            if (auto object = item.second.object.lock())
                result.push_back(std::move(object));
        return result;
    }

private:
    struct entry {
        std::weak_ptr<T> object;
        std::shared_ptr<T> keeper;
    };

    std::mutex mutex_;
    std::map<Key, entry> entries_;
};

} // namespace ferry::detail

#endif
