#ifndef FERRY_EXPRESSION_KERNEL_FRAME_HPP
#define FERRY_EXPRESSION_KERNEL_FRAME_HPP

// What every generated kernel has around its body: parameters, tiles, loads and stores.
//
// On a GPU a group works on a tile at a time. Each item loads all of its ROUNDS x VECTOR elements into registers,
// computes, and stores. Where every operand is dense and aligned, VECTOR elements move in one access; that is decided
// at run time, so that offsets and strides never cost another build. On a CPU a group is one item with a plain loop.

#include <ferry/core/small_vector.hpp>
#include <ferry/expression/generator.hpp>
#include <ferry/expression/operands.hpp>
#include <ferry/memory/launch.hpp>

#include <cstdint>
#include <numeric>
#include <string>

namespace ferry::detail {

class kernel_frame {
public:
    /// What a GPU's item holds of a tile.
    struct appetite {
        std::size_t words;      ///< About this many 16-byte loads in flight; 0 gives one element to an item.
        std::size_t widest = 1; ///< The largest value that the body holds for each element.
        std::size_t scale = 1;  ///< Multiplies the words, and the registers that it may take.
    };

    kernel_frame(const operands& all, const work_shape& shape, appetite wanted) : all_(all), shape_(shape) {
        std::size_t loaded = 0;
        std::size_t element = 0;
        for (const operands::stream& each : all.streams)
            if (each.elementwise) {
                loaded += each.read ? 1 : 0;
                element = std::max(element, each.type->size);
            }
        if (!shape.wide || wanted.words == 0)
            return;
        // Indexed accesses coalesce only if neighbouring items have neighbouring indices.
        const std::size_t words = wanted.scale * wanted.words * (element != 0 ? 1 : 4);
        const std::size_t most = wanted.scale * std::clamp<std::size_t>(128 / std::max(element, wanted.widest), 1, 16);
        vector_ = floor_power_of_two(std::clamp<std::size_t>(element != 0 ? 16 / element : 1, 1, most));
        rounds_ =
            floor_power_of_two(std::clamp<std::size_t>(words / std::max<std::size_t>(loaded, 1), 1, most / vector_));
    }

    std::size_t tile() const { return shape_.wide ? shape_.group_size * rounds_ * vector_ : cpu_tile; }

    /// Completes a skeleton's gaps for the operands, and puts the definitions before it. Throws if the kernel needs
    /// double precision and the device lacks it.
    std::string source(generator& out, const std::string& skeleton, const context_state& context) const {
        std::string parameters, macros, registers, written_registers, fetches, wide_loads, loads, wide_stores, stores;
        for (unsigned slot = 0; slot < all_.streams.size(); ++slot) {
            const operands::stream& each = all_.streams[slot];
            const std::size_t word = word_for(each);
            const auto add = [&](std::string& to, const char* pattern) {
                to += fill_in(pattern, {{"", text(slot)},
                                        {"T", out.type_name(*each.type)},
                                        {"sign", each.order == walk::backwards ? "-" : "+"},
                                        {"W", word == 16 ? "word16" : text('u', 8 * word)},
                                        {"words", text(vector_ * each.type->size / word)}});
            };
            add(parameters, "GLOBAL u8* memory@@, u64 offset@@, u64 stride@@,\n    ");
            add(macros, "#define AT@@(i) (*(GLOBAL @T@*)(memory@@ + offset@@ @sign@ (i) * (DENSE ? sizeof(@T@) : "
                        "stride@@)))\n");
            if (!each.elementwise)
                continue;
            add(registers, " @T@ x@@[ELEMENTS];");
            add(macros, "#define WORDS@@(r) ((GLOBAL @W@*)(memory@@ + offset@@ + base * sizeof(@T@)) + ((r) * "
                        "GROUP_SIZE + ITEM) * @words@)\n");
            if (each.read) {
                add(wide_loads, " EACH_VECTOR(@T@, @W@, @words@, EACH(w, @words@) both.words[w] = WORDS@@(r)[w]; "
                                "EACH(v, VECTOR) x@@[r * VECTOR + v] = both.elements[v];)");
                add(loads, " x@@[e] = AT@@(i);");
                add(fetches, " FETCH(memory@@ + offset@@, sizeof(@T@));");
            }
            if (each.written) {
                add(wide_stores, " EACH_VECTOR(@T@, @W@, @words@, EACH(v, VECTOR) both.elements[v] = x@@[r * VECTOR + "
                                 "v]; EACH(w, @words@) WORDS@@(r)[w] = both.words[w];)");
                add(stores, " AT@@(i) = x@@[e];");
                add(written_registers, " @T@ x@@[ELEMENTS];");
            }
        }
        for (unsigned slot = 0; slot < all_.constants.size(); ++slot)
            parameters += text(out.type_name(*all_.constants[slot].type), " c", slot, ", ");
        if (out.uses_double && !context.properties().has_double)
            fail<error>(all_.operation(), ": ", context.name(),
                        " has no double precision; use float elements and float constants such as 2.0f");
        return text("#define VECTOR ", vector_, "\n#define ROUNDS ", rounds_, "\n#define TILE ", tile(), common, macros,
                    out.definitions,
                    fill_in(skeleton, {{"load tile", load_tile},
                                       {"store tile", store_tile},
                                       {"parameters",
                                        parameters + "u64 count, u64 run, u32 dense, u32 aligned, GLOBAL u8* results"},
                                       {"shared", out.shared},
                                       {"registers", registers},
                                       {"written registers", written_registers},
                                       {"fetches", fetches},
                                       {"wide loads", wide_loads},
                                       {"loads", loads},
                                       {"wide stores", wide_stores},
                                       {"stores", stores}}));
    }

    /// Gives each group `run` of the `count` elements. The streams must be open on the device.
    template <class MakeSource>
    void launch(context_state& context, kernel_key key, const MakeSource& make_source, std::size_t count,
                std::size_t run, void* const& results, std::initializer_list<contract::argument> more) const {
        small_vector<std::uint64_t, 16> numbers;
        small_vector<contract::argument, 48> arguments;
        numbers.reserve(2 * all_.streams.size());
        const std::uint32_t dense = all_.all_dense() ? 1 : 0;
        std::uint32_t aligned = 1;
        for (const operands::stream& each : all_.streams) {
            arguments.push_back({&each.start.at.handle, sizeof(void*)});
            const std::size_t first = each.order == walk::backwards ? each.elements.count - 1 : 0;
            for (const std::size_t number : {each.start.at.offset + first * each.elements.stride, each.elements.stride})
                arguments.push_back({&numbers.push_back(number), sizeof(std::uint64_t)});
            if (each.elementwise && (each.order == walk::backwards || !each.elements.dense() ||
                                     misalignment(each.start, word_for(each)) != 0))
                aligned = 0;
        }
        for (const operands::constant_argument& each : all_.constants)
            arguments.push_back({each.value, each.type->size});
        const std::uint64_t sizes[] = {count, run};
        arguments.append({argument_of(sizes[0]), argument_of(sizes[1]), argument_of(dense), argument_of(aligned),
                          argument_of(results)});
        arguments.append(more);
        launch_kernel(context, key, all_.operation(), make_source,
                      {divide_up(count, run), shape_.group_size, arguments.data(), arguments.size()});
    }

private:
    /// A CPU adds this many terms before it adds their sum to its total.
    static constexpr std::size_t cpu_tile = 1024;

    std::size_t word_for(const operands::stream& each) const {
        return std::gcd<std::size_t>(vector_ * each.type->size, 16);
    }

    static constexpr const char* common = R"(
#define ELEMENTS (ROUNDS * VECTOR)
#define UNROLL _Pragma("unroll")
#if WIDE
#define UNROLL_FOUR _Pragma("unroll 4")
#else
#define UNROLL_FOUR
#endif
// A skeleton shadows these where it has found every operand dense, and where its places are PACKED.
enum { DENSE = 0, packed = 0 };
// Where in its tile an item's element e lies, when it has VECTOR neighbours in each round.
#define PACKED(e) (((e) / VECTOR * GROUP_SIZE + ITEM) * VECTOR + (e) % VECTOR)
#define EACH(k, n) UNROLL for (u32 k = 0; k < (n); ++k)
// Runs once for each round, with a place where VECTOR elements and some words are the same bytes.
#define EACH_VECTOR(T, W, WORDS, ...) \
    EACH(r, ROUNDS) { union { T elements[VECTOR]; W words[WORDS]; } both; __VA_ARGS__ }
// Visits the item's elements that exist. The skeleton defines PLACE(e), and `left` as the size of this tile.
#define EACH_ELEMENT(...) \
    UNROLL for (u32 e = 0; e < ELEMENTS; ++e) if (PLACE(e) < left) { const u64 i = base + PLACE(e); __VA_ARGS__ }
)";

    static constexpr const char* load_tile = R"(
       @registers@
        if (whole) {@wide loads@
        } else {
            EACH_ELEMENT(@loads@)
        })";

    static constexpr const char* store_tile = R"(
        if (whole) {@wide stores@
        } else {
            EACH_ELEMENT(@stores@)
        })";

    const operands& all_;
    work_shape shape_;
    std::size_t vector_ = 1;
    std::size_t rounds_ = 1;
};

} // namespace ferry::detail

#endif
