// One vector and one imported span in the default context, for peers.py. A call that throws returns the message.

#include <ferry/dlpack.hpp>

#include <numeric>
#include <optional>
#include <string>
#include <vector>

namespace {

std::optional<ferry::device_vector<float>> owned;
std::optional<ferry::device_span<float>> current; ///< Over `owned`, or imported.

template <class Work>
const char* message_of(const Work& work) noexcept {
    static std::string message;
    try {
        work();
        return nullptr;
    } catch (const std::exception& failure) {
        message = failure.what();
        return message.c_str();
    }
}

/// Calls `use` with a null pointer to the chosen kind of tensor.
template <class Use>
void with_version([[maybe_unused]] bool versioned, const Use& use) {
#ifdef DLPACK_MAJOR_VERSION
    if (versioned)
        return use(static_cast<DLManagedTensorVersioned*>(nullptr));
#endif
    use(static_cast<DLManagedTensor*>(nullptr));
}

} // namespace

extern "C" {

bool has_versions() {
    bool result = false;
    with_version(true, [&](auto* kind) { result = !std::is_same_v<decltype(kind), DLManagedTensor*>; });
    return result;
}

std::size_t bytes_in_use() { return ferry::default_context().statistics().bytes_in_use; }

/// Every `stride`-th of 0, 1, 2 and so on, from `first`.
const char* make(std::size_t count, std::size_t first, std::size_t stride) {
    return message_of([&] {
        std::vector<float> values(first + count * stride);
        std::iota(values.begin(), values.end(), 0.0F);
        current.emplace(owned.emplace(values).slice(first, stride, count));
    });
}

void drop() {
    current.reset();
    owned.reset();
}

const char* fill(float value) {
    return message_of([&] { current->fill(value); });
}

const char* element(std::size_t index, float* value) {
    return message_of([&] { *value = current->at(index); });
}

const char* give(void** tensor, bool versioned, [[maybe_unused]] void* stream) {
    return message_of([&] {
        with_version(versioned, [&](auto* kind) {
            using managed = std::remove_pointer_t<decltype(kind)>;
#ifdef FERRY_WITH_CUDA
            if (stream != nullptr)
                return void(*tensor = ferry::to_dlpack<managed>(*current, static_cast<cudaStream_t>(stream)).release());
#endif
            *tensor = ferry::to_dlpack<managed>(*current).release();
        });
    });
}

/// The stream that a producer is to order, or null on the host.
void* stream() {
#ifdef FERRY_WITH_CUDA
    if (ferry::default_context().is<ferry::cuda_storage>())
        return ferry::default_context().as<ferry::cuda_storage>().stream();
#endif
    return nullptr;
}

const char* take(void* tensor, bool versioned) {
    return message_of([&] {
        with_version(versioned, [&](auto* kind) {
            current.emplace(ferry::from_dlpack<float>(static_cast<decltype(kind)>(tensor), ferry::default_context()));
        });
    });
}
}
