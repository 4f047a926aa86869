#ifndef FERRY_MEMORY_WORKER_HPP
#define FERRY_MEMORY_WORKER_HPP

#include <condition_variable>
#include <deque>
#include <future>
#include <memory>
#include <mutex>
#include <thread>
#include <utility>

namespace ferry::detail {

/// A background thread that runs jobs in order. It starts with the first job and lives as long as this object, because
/// a new thread would need a new OpenMP team.
class worker {
public:
    worker() = default;
    worker(const worker&) = delete;
    worker& operator=(const worker&) = delete;

    ~worker() {
        if (!thread_.joinable())
            return;
        push({}); // The empty job ends the loop.
        thread_.join();
    }

    /// The job must not own this worker.
    template <class Job>
    std::shared_future<void> submit(Job job) {
        std::packaged_task<void()> task(std::move(job));
        std::shared_future<void> done = task.get_future();
        push(std::move(task));
        return done;
    }

    /// Returns when every job given so far has run.
    void drain() {
        std::unique_lock lock(mutex_);
        changed_.wait(lock, [&] { return jobs_.empty(); });
    }

private:
    void push(std::packaged_task<void()> job) {
        const std::lock_guard lock(mutex_);
        if (!thread_.joinable())
            thread_ = std::thread([this] { serve(); });
        jobs_.push_back(std::move(job));
        changed_.notify_all();
    }

    void serve() {
        std::unique_lock lock(mutex_);
        for (;;) {
            changed_.wait(lock, [&] { return !jobs_.empty(); });
            std::packaged_task<void()>& job = jobs_.front();
            if (!job.valid())
                return;
            lock.unlock();
            job();
            lock.lock();
            jobs_.pop_front();
            changed_.notify_all();
        }
    }

    std::mutex mutex_;
    std::condition_variable changed_;
    std::deque<std::packaged_task<void()>> jobs_;
    std::thread thread_;
};

} // namespace ferry::detail

#endif
