#ifndef FERRY_MEMORY_BRIDGE_HPP
#define FERRY_MEMORY_BRIDGE_HPP

#include <ferry/core/contract.hpp>
#include <ferry/core/numeric.hpp>
#include <ferry/core/os.hpp>

#include <cstddef>
#include <memory>
#include <mutex>

namespace ferry::detail {

/// A block of one card's memory that two domains both address, so that data passes between them without leaving the
/// card. One domain exports it (CUDA) and the other imports it (OpenCL); the importing device keeps the bridge.
class bridge {
public:
    /// Each hand-over between two APIs costs about 0.3 ms, so less than this goes faster through the host.
    static constexpr std::size_t threshold = 4 * mib;

    struct end {
        contract::queue& queue;
        contract::address at;
    };

    /// Copies and waits, or returns false if `exporter` and `importer` cannot share memory.
    bool carry(end exporter, end importer, bool from_exporter, std::size_t bytes) {
        const std::lock_guard lock(mutex_);
        if (!build(exporter.queue.device(), *importer.queue.device(), bytes))
            return false;
        const auto use = [](contract::shared_memory& memory, contract::queue& queue, auto&& copy) {
            memory.acquire(queue);
            copy(memory.start());
            memory.release(queue);
            queue.finish();
        };
        const end& from = from_exporter ? exporter : importer;
        const end& to = from_exporter ? importer : exporter;
        for (std::size_t done = 0; done < bytes; done += size_) {
            const std::size_t piece = std::min(size_, bytes - done);
            use(from_exporter ? *exported_ : *imported_, from.queue,
                [&](contract::address middle) { from.queue.copy(middle, from.at + done, piece); });
            use(from_exporter ? *imported_ : *exported_, to.queue,
                [&](contract::address middle) { to.queue.copy(to.at + done, middle, piece); });
        }
        return true;
    }

    void trim() noexcept {
        const std::lock_guard lock(mutex_);
        demolish();
        refused_ = false;
    }

private:
    /// Two hand-overs to a gibibyte cost less than the copies do.
    static constexpr std::size_t max_size = 512 * mib;

    bool build(const std::shared_ptr<contract::device>& exporter, contract::device& importer, std::size_t bytes) {
        const std::size_t wanted =
            floor_power_of_two(std::min({2 * bytes - 1, max_size, importer.properties().memory / 16}));
        if (refused_ || (exporter_ == exporter && wanted_ >= wanted))
            return !refused_;
        // On a card that is nearly full, a short bridge still beats the host.
        std::unique_ptr<contract::shared_memory> exported;
        std::size_t size = wanted;
        while (size >= threshold && !(exported = exporter->export_memory(size)))
            size /= 2;
        const int descriptor = exported ? exported->export_descriptor() : -1;
        if (descriptor < 0)
            return false;
        demolish();
        imported_ = importer.import_memory(descriptor, size);
        refused_ = !imported_;
        if (refused_) {
            os::close_descriptor(descriptor);
            return false;
        }
        exporter_ = exporter;
        exported_ = std::move(exported);
        size_ = size;
        wanted_ = wanted;
        return true;
    }

    void demolish() noexcept {
        imported_.reset();
        exported_.reset();
        exporter_.reset();
    }

    std::mutex mutex_;
    std::shared_ptr<contract::device> exporter_;
    std::unique_ptr<contract::shared_memory> exported_;
    std::unique_ptr<contract::shared_memory> imported_;
    std::size_t size_ = 0;
    std::size_t wanted_ = 0;
    bool refused_ = false;
};

} // namespace ferry::detail

#endif
