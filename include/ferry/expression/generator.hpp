#ifndef FERRY_EXPRESSION_GENERATOR_HPP
#define FERRY_EXPRESSION_GENERATOR_HPP

#include <ferry/core/text.hpp>
#include <ferry/expression/complex_source.hpp>
#include <ferry/expression/kernel_type.hpp>

#include <algorithm>
#include <cstddef>
#include <set>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace ferry::detail {

/// A variable of a kernel.
struct symbol {
    std::string name;
    const kernel_type* type;
};

/// Where in a kernel an expression is being evaluated.
struct cursor {
    std::string index = "i";
    std::string segment = "0";  ///< Within a segmented sum, the number of the segment.
    bool in_registers = true;   ///< The kernel has already loaded the operands' elements at this index.
    std::string variables[2]{}; ///< What an operator's or a scan's two placeholders stand for.

    cursor at(std::string other) const { return {std::move(other), segment, false, {variables[0], variables[1]}}; }
};

/// How an operation is written in a kernel, with $0, $1 and $2 for its operands.
struct spelling {
    const char* name; ///< Also the function in complex_source.hpp.
    const char* for_reals;
    const char* for_integers = nullptr; ///< Null for the same.
};

/// Collects the statements of one kernel, in the dialect-neutral language of core/kernel.hpp. Only types reach it:
/// sizes, offsets and the user's values are all kernel arguments.
class generator {
public:
    std::string definitions; ///< Types, functions and macros.
    std::string shared;      ///< Declarations of group memory, which OpenCL wants at the kernel's top.
    std::string cooperative; ///< Runs on every item of the group: before a pass's body, or after a scan's.
    std::string body;        ///< Runs for one element.
    bool may_cooperate = false;
    bool uses_double = false;

    std::string type_name(const kernel_type& type) {
        if (type.kind == kernel_type::real) {
            uses_double |= type.size == sizeof(double);
            return type.size == sizeof(double) ? "double" : "float";
        }
        if (type.is_integer())
            return text(type.kind == kernel_type::signed_integer ? 'i' : 'u', 8 * type.size);
        if (type.kind == kernel_type::opaque) {
            const std::size_t unit = std::min<std::size_t>(type.alignment, 8);
            std::string name = text("bytes", type.size, '_', unit);
            define(name, text("typedef struct { u", 8 * unit, " units[", type.size / unit, "]; } ", name, ";\n"));
            return name;
        }
        const std::string inner = type_name(*type.inner);
        std::string name =
            text(type.kind == kernel_type::complex ? "complex_" : text("indexed", type.index_size, '_'), inner);
        if (type.kind == kernel_type::complex)
            define(name, text("#define C ", name, "\n#define R ", inner, "\n#define F(name) ", name, "_##name",
                              complex_source, "#undef C\n#undef R\n#undef F\n"));
        else
            define(name, text("typedef struct { u", 8 * type.index_size, " index; ", inner, " value; } ", name, ";\n"));
        return name;
    }

    /// Adds a definition unless one of that name is there.
    void define(const std::string& name, const std::string& source) {
        if (defined_.insert(name).second)
            definitions += source;
    }

    template <class... Parts>
    void line(const Parts&... parts) {
        body += text("        ", parts..., '\n');
    }

    symbol declare(const kernel_type& type) {
        symbol result{fresh_name(), &type};
        line(type_name(type), ' ', result.name, ';');
        return result;
    }

    template <class... Parts>
    symbol let(const kernel_type& type, const Parts&... value) {
        symbol result{fresh_name(), &type};
        line("const ", type_name(type), ' ', result.name, " = ", value..., ';');
        return result;
    }

    std::string fresh_name() { return text('t', names_++); }

    /// What `emit()` adds to the body, taken out of it.
    template <class Emit>
    std::string capture(const Emit& emit) {
        std::string outer = std::exchange(body, {});
        emit();
        return std::exchange(body, std::move(outer));
    }

    /// The element of the operand in this slot.
    static std::string element(unsigned slot, const cursor& where) {
        return where.in_registers ? text('x', slot, "[e]") : text("AT", slot, '(', where.index, ')');
    }

    symbol convert(const symbol& value, const kernel_type& to) {
        const std::string name = type_name(to);
        const bool from_complex = value.type->kind == kernel_type::complex;
        if (value.type->kind == to.kind && type_name(*value.type) == name)
            return {value.name, &to};
        if (to.kind == kernel_type::complex)
            return let(to, name, "_make(", value.name, from_complex ? text(".re, ", value.name, ".im)") : ", 0)");
        return to.kind == kernel_type::boolean ? let(to, value.name, " != 0") : let(to, '(', name, ')', value.name);
    }

    /// The operands are first converted to `common`, as C++ would.
    symbol apply(const spelling& operation, const kernel_type& result, const kernel_type& common,
                 std::vector<symbol> operands) {
        std::string pattern =
            common.is_integer() && operation.for_integers != nullptr ? operation.for_integers : operation.for_reals;
        if (common.kind == kernel_type::complex) {
            // Scaling by a real number keeps an infinity from becoming a NaN.
            const std::string_view name = operation.name;
            if (name == "multiplies" && operands[0].type->kind != kernel_type::complex)
                std::swap(operands[0], operands[1]);
            if ((name == "multiplies" || name == "divides") && operands[1].type->kind != kernel_type::complex)
                return let(result, type_name(common), '_', name, "_real(", operands[0].name, ", ", operands[1].name,
                           ')');
            pattern = text(type_name(common), '_', name, operands.size() == 1 ? "($0)" : "($0, $1)");
        }
        for (symbol& operand : operands)
            operand = convert(operand, common);
        std::string written;
        for (std::size_t i = 0; i < pattern.size(); ++i) {
            if (pattern[i] != '$')
                written += pattern[i];
            else if (pattern[++i] == 'T')
                written += type_name(common);
            else
                written += operands.at(static_cast<std::size_t>(pattern[i] - '0')).name;
        }
        // A comparison or a classification may give any number for true.
        return result.kind == kernel_type::boolean ? let(result, '(', written, ") != 0") : let(result, written);
    }

    /// Folds a value into a pass's reduction of this number.
    void fold(std::size_t number, const symbol& value) {
        const std::string part = text("part", number);
        line("if (first) ", part, " = ", value.name, "; else COMBINE", number, '(', part, ", ", part, ", ", value.name,
             ");");
    }

    /// Defines the statement `name(out, a, b)`. `emit(cursor)` gives the result, with a and b as the placeholders.
    template <class Emit>
    void define_combiner(const std::string& name, const kernel_type& type, const Emit& emit) {
        std::string statements = capture([&] {
            const cursor operands{"0", "0", false, {let(type, "(a)").name, let(type, "(b)").name}};
            line("(out) = ", emit(operands).name, ';');
        });
        for (std::size_t at = 0; (at = statements.find('\n', at)) != std::string::npos; at += 3)
            statements.insert(at, " \\");
        definitions += text("#define ", name, "(out, a, b) do { \\\n", statements, "    } while (0)\n");
    }

private:
    std::set<std::string> defined_;
    unsigned names_ = 0;
};

/// Replaces each `@name@` in a kernel's skeleton.
inline std::string fill_in(std::string skeleton, std::initializer_list<std::pair<const char*, std::string>> parts) {
    for (const auto& [name, part] : parts) {
        const std::string gap = text('@', name, '@');
        for (std::size_t at = 0; (at = skeleton.find(gap, at)) != std::string::npos; at += part.size())
            skeleton.replace(at, gap.size(), part);
    }
    return skeleton;
}

} // namespace ferry::detail

#endif
