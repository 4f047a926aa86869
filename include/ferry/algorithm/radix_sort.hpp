#ifndef FERRY_ALGORITHM_RADIX_SORT_HPP
#define FERRY_ALGORITHM_RADIX_SORT_HPP

#include <ferry/algorithm/radix_source.hpp>
#include <ferry/algorithm/scan_pass.hpp>
#include <ferry/expression/functions.hpp>
#include <ferry/expression/sinks.hpp>
#include <ferry/memory/launch.hpp>

#include <array>
#include <cstdint>
#include <functional>

namespace ferry::detail {

/// Dense, aligned numbers to be sorted in place, stably, with NaNs last. `values` has no elements, or one of 4 or 8
/// bytes for each key.
struct sort_request {
    region keys;
    region values;
    const kernel_type* key_type;
    bool descending;
    const char* operation;
};

/// ferry's own sort, for any device that runs kernels. Both regions are open on the device, at these places.
inline void radix_sort(const sort_request& job, place keys, place values) {
    context_state& context = job.keys.context();
    const work_shape shape(context.properties());
    const std::size_t count = job.keys.count;
    const std::size_t width = job.keys.width;
    const std::size_t value_width = job.values.count != 0 ? job.values.width : 0;
    // The most that keeps a group within the 32 KiB of memory that OpenCL promises.
    const std::size_t each = width == 8 ? 7 : value_width != 0 ? 11 : 15;
    const std::size_t tile = shape.wide ? each * shape.group_size : 64 * kib;
    const std::size_t run = round_up(divide_up(count, (shape.wide ? 32 : 4) * shape.units), tile);
    const std::size_t groups = divide_up(count, run);
    const bool alone = !shape.wide && groups == 1;

    // Everything that can run out is taken before a key moves.
    const allocation spare_keys(job.keys.allocator(), count * width, job.operation);
    const allocation spare_values(job.keys.allocator(), count * value_width, job.operation);
    scratch_buffer counts(job.keys.allocator(), 256 * groups, sizeof(std::uint64_t), job.operation);
    const region table = counts.elements();
    void* const table_handle = table.open(use::update, side::device, job.operation).at.handle;

    std::array<place, 2> key_halves{keys, spare_keys.start()};
    std::array<place, 2> value_halves{value_width != 0 ? values : place{}, spare_values.start()};
    const std::uint64_t flip = job.descending ? ~std::uint64_t{0} : 0;
    const auto launch = [&](bool counting, std::uint32_t shift) {
        const auto source = [&] {
            return text("#define key_t u", 8 * width, "\n#define value_t u", value_width == 8 ? 64 : 32,
                        "\n#define HAS_VALUES ", value_width != 0 ? 1 : 0, "\n#define FLOATING ",
                        job.key_type->kind == kernel_type::real ? 1 : 0, "\n#define SIGNED ",
                        job.key_type->kind == kernel_type::signed_integer ? 1 : 0, "\n#define COUNTING ",
                        counting ? 1 : 0, "\n#define ALONE ", alone ? 1 : 0, "\n#define EACH ", each,
                        radix_common_source, shape.wide ? gpu_radix_source : cpu_radix_source);
        };
        const std::uint64_t numbers[] = {key_halves[0].at.offset,
                                         key_halves[1].at.offset,
                                         value_halves[0].at.offset,
                                         value_halves[1].at.offset,
                                         count,
                                         run};
        const contract::argument arguments[] = {argument_of(key_halves[0].at.handle),
                                                argument_of(numbers[0]),
                                                argument_of(key_halves[1].at.handle),
                                                argument_of(numbers[1]),
                                                argument_of(value_halves[0].at.handle),
                                                argument_of(numbers[2]),
                                                argument_of(value_halves[1].at.handle),
                                                argument_of(numbers[3]),
                                                argument_of(table_handle),
                                                argument_of(numbers[4]),
                                                argument_of(numbers[5]),
                                                argument_of(flip),
                                                argument_of(shift)};
        launch_kernel(context,
                      {job.key_type, 4 * value_width + (alone      ? 2
                                                        : counting ? 1
                                                                   : 0)},
                      job.operation, source, {groups, shape.group_size, arguments, std::size(arguments)});
    };
    // After each pass the keys and their values lie, whole, in the first halves.
    const auto bring_home = [&] {
        if (key_halves[0].at.handle != spare_keys.handle())
            return;
        transfer(keys, key_halves[0], count * width, job.operation).run();
        transfer(value_halves[1], value_halves[0], count * value_width, job.operation).run();
    };
    try {
        for (std::uint32_t shift = 0; shift < 8 * width; shift += 8) {
            if (!alone) {
                launch(true, shift);
                scan_pass(terminal<std::uint64_t>(table), combiner_of<std::uint64_t>(std::plus<>()),
                          store_to<std::uint64_t>(table, exclusive_prefix<std::uint64_t>()), job.operation)
                    .run(0);
            }
            if (!alone || shift == 0)
                launch(false, shift);
            std::swap(key_halves[0], key_halves[1]);
            std::swap(value_halves[0], value_halves[1]);
        }
    } catch (...) {
        bring_home();
        throw;
    }
    bring_home();
}

} // namespace ferry::detail

#endif
