#ifndef FERRY_EXPRESSION_CHOICE_HPP
#define FERRY_EXPRESSION_CHOICE_HPP

#include <ferry/expression/call.hpp>

#include <cstring>
#include <type_traits>

namespace ferry::detail {

/// `first ? a : b` with no branch. Compilers keep one wherever a side has floating-point arithmetic.
template <class T>
T blend(bool first, T a, T b) {
    unsigned_of<sizeof(T)> x = 0, y = 0;
    std::memcpy(&x, &a, sizeof x);
    std::memcpy(&y, &b, sizeof y);
    x = static_cast<decltype(x)>(y ^ ((x ^ y) & (decltype(x + 0U){0} - first)));
    std::memcpy(&a, &x, sizeof x);
    return a;
}

/// Evaluates only the branch that is chosen, so the other may hold a gather that would be out of range. The host
/// evaluates both if they are harmless, which lets it use vectors.
template <class Condition, class Then, class Else>
struct choice : expression<choice<Condition, Then, Else>, value_t<Then>> {
    static constexpr bool on_device = Condition::on_device && Then::on_device && Else::on_device;
    static constexpr bool blends =
        Then::harmless && Else::harmless && std::is_arithmetic_v<value_t<Then>> && are_numbers<value_t<Then>>;
    static constexpr bool harmless = blends && Condition::harmless;

    choice(Condition test, Then yes, Else no)
        : condition(std::move(test)), when_true(std::move(yes)), when_false(std::move(no)) {}

    template <class Visitor>
    void visit(Visitor& visitor, index_space& space) {
        condition.visit(visitor, space);
        when_true.visit(visitor, space);
        when_false.visit(visitor, space);
    }

    template <bool Dense>
    value_t<Then> at(const position& where) const {
        if constexpr (blends)
            return blend(condition.template at<Dense>(where), when_true.template at<Dense>(where),
                         when_false.template at<Dense>(where));
        else
            return condition.template at<Dense>(where) ? when_true.template at<Dense>(where)
                                                       : when_false.template at<Dense>(where);
    }

    symbol emit(generator& out, const cursor& where) const {
        symbol result = out.declare(kernel_type_of<value_t<Then>>);
        out.line("if (", condition.emit(out, where).name, ") {");
        out.line(result.name, " = ", when_true.emit(out, where).name, ';');
        out.line("} else {");
        out.line(result.name, " = ", when_false.emit(out, where).name, ';');
        out.line('}');
        return result;
    }

    Condition condition;
    Then when_true;
    Else when_false;
};

template <class Condition, class Then, class Else>
auto choose(Condition&& condition, Then&& when_true, Else&& when_false) {
    using result = std::common_type_t<value_t<node_t<Then>>, value_t<node_t<Else>>>;
    return choice(converted<bool>(std::forward<Condition>(condition)), converted<result>(std::forward<Then>(when_true)),
                  converted<result>(std::forward<Else>(when_false)));
}

} // namespace ferry::detail

#endif
