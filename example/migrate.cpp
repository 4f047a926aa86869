// Takes a data set through every device of this machine and back, and checks every byte.
//
//     example/run migrate [raw file]

#include <ferry/device_vector.hpp>

#include <chrono>
#include <cstdio>
#include <filesystem>
#include <fstream>
#include <random>
#include <vector>

namespace {

using bytes = std::vector<unsigned char>;

bytes generate() {
    bytes data(std::size_t{256} << 20);
    std::independent_bits_engine<std::minstd_rand, 8, unsigned> random(std::random_device{}());
    for (unsigned char& byte : data)
        byte = static_cast<unsigned char>(random());
    return data;
}

bytes read(const std::filesystem::path& path) {
    bytes data(std::filesystem::file_size(path));
    std::ifstream file(path, std::ios::binary);
    if (!file.read(reinterpret_cast<char*>(data.data()), static_cast<std::streamsize>(data.size())))
        throw std::runtime_error("cannot read " + path.string());
    return data;
}

template <class Step>
void hop(const std::string& from, const std::string& to, std::size_t size, const Step& step) {
    const auto start = std::chrono::steady_clock::now();
    step();
    const std::chrono::duration<double> time = std::chrono::steady_clock::now() - start;
    std::printf("%8.1f GB/s  %-24s %s -> %s\n", static_cast<double>(size) / time.count() / 1e9,
                std::string(ferry::last_route()).c_str(), from.c_str(), to.c_str());
}

bool tour(const bytes& data) {
    const std::vector<ferry::any_context> devices = ferry::contexts();
    bytes result(data.size());
    ferry::device_vector<unsigned char> v(devices.front());
    hop("std::vector", v.get_context().name(), data.size(), [&] { v.from_host(data); });
    for (const ferry::any_context& next : devices)
        if (const ferry::any_context here = v.get_context(); next != here)
            hop(here.name(), next.name(), data.size(), [&] { v.migrate(next); });
    hop(v.get_context().name(), "std::vector", data.size(), [&] { v.to_host(result); });
    return result == data;
}

} // namespace

int main(int argc, char** argv) try {
    if (argc > 2)
        throw std::invalid_argument("usage: migrate [raw file]");
    const bytes data = argc > 1 ? read(argv[1]) : generate();
    std::printf("%zu bytes. The default device is %s.\n\nFirst tour, which also sets up pools and staging:\n",
                data.size(), ferry::default_context().name().c_str());
    bool intact = tour(data);
    std::puts("\nSecond tour:");
    intact = tour(data) && intact;
    std::puts(intact ? "\nEvery byte came back intact." : "\nThe data came back changed.");
    return intact ? 0 : 1;
} catch (const std::exception& failure) {
    std::fprintf(stderr, "%s\n", failure.what());
    return 1;
}
