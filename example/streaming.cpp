// Streams a data set through a device that may hold only a quarter of it. While the device reorders one batch, from
// interleaved stereo frames to one block for each channel, the next batch arrives and the last one leaves.

#include <ferry/device_vector.hpp>

#include <boost/range/iterator_range_core.hpp>

#include <array>
#include <chrono>
#include <cstdio>
#include <numeric>
#include <vector>

namespace {

constexpr std::size_t frames = std::size_t{1} << 20;
constexpr std::size_t batch_size = 2 * frames;
constexpr std::size_t batches = 16;

auto batch(std::vector<int>& data, std::size_t index) {
    return boost::make_iterator_range_n(&data[index * batch_size], batch_size);
}

void stream(std::vector<int>& input, std::vector<int>& output, const ferry::allocator<ferry::any_storage>& memory) {
    const auto buffer = [&] { return ferry::device_vector<int>(batch_size, ferry::no_init, memory); };
    std::array in{buffer(), buffer()};
    std::array out{buffer(), buffer()};
    std::vector<ferry::event> transfers;

    // Each use of a vector waits for that vector's transfer, and for no other.
    transfers.push_back(in[0].from_host_async(batch(input, 0)));
    for (std::size_t i = 0; i < batches; ++i) {
        if (i + 1 < batches)
            transfers.push_back(in[(i + 1) % 2].from_host_async(batch(input, i + 1)));
        out[i % 2].subspan(0, frames) = in[i % 2].slice(0, 2, frames);
        out[i % 2].subspan(frames, frames) = in[i % 2].slice(1, 2, frames);
        transfers.push_back(out[i % 2].to_host_async(batch(output, i)));
    }
    for (ferry::event& transfer : transfers)
        transfer.wait();
}

} // namespace

int main() try {
    std::vector<int> input(batches * batch_size);
    std::iota(input.begin(), input.end(), 0);
    std::vector<int> output(input.size());
    const std::size_t bytes = input.size() * sizeof(int);

    std::size_t wrong = 0;
    for (const ferry::any_context& device : ferry::contexts()) {
        ferry::limiting_resource limit(bytes / 4);
        std::fill(output.begin(), output.end(), -1);
        const auto start = std::chrono::steady_clock::now();
        stream(input, output, {device, &limit});
        const std::chrono::duration<double, std::milli> time = std::chrono::steady_clock::now() - start;

        for (std::size_t i = 0; i < input.size(); ++i)
            wrong += output[i / batch_size * batch_size + i % 2 * frames + i % batch_size / 2] != input[i] ? 1 : 0;
        std::printf("%zu MiB through %zu MiB of %s in %.1f ms\n", bytes >> 20, limit.peak_bytes() >> 20,
                    device.name().c_str(), time.count());
    }
    std::printf("%zu wrong elements\n", wrong);
    return wrong == 0 ? 0 : 1;
} catch (const std::exception& failure) {
    std::fprintf(stderr, "%s\n", failure.what());
    return 1;
}
