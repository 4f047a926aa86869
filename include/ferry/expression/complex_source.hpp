#ifndef FERRY_EXPRESSION_COMPLEX_SOURCE_HPP
#define FERRY_EXPRESSION_COMPLEX_SOURCE_HPP

namespace ferry::detail {

/// Complex arithmetic for kernels, which OpenCL C lacks. `C` is the complex type, `R` its part, and `F(name)` a
/// function's name for that type.
inline constexpr const char* complex_source = R"(
typedef struct { R re, im; } C;
FUNCTION C F(make)(R re, R im) { C z; z.re = re; z.im = im; return z; }
FUNCTION R F(real)(C a) { return a.re; }
FUNCTION R F(imag)(C a) { return a.im; }
FUNCTION R F(abs)(C a) { return hypot(a.re, a.im); }
FUNCTION R F(arg)(C a) { return atan2(a.im, a.re); }
FUNCTION R F(norm)(C a) { return a.re * a.re + a.im * a.im; }
FUNCTION C F(conj)(C a) { return F(make)(a.re, -a.im); }
FUNCTION C F(identity)(C a) { return a; }
FUNCTION C F(negate)(C a) { return F(make)(-a.re, -a.im); }
FUNCTION int F(equal_to)(C a, C b) { return a.re == b.re && a.im == b.im; }
FUNCTION int F(not_equal_to)(C a, C b) { return !F(equal_to)(a, b); }
FUNCTION C F(plus)(C a, C b) { return F(make)(a.re + b.re, a.im + b.im); }
FUNCTION C F(minus)(C a, C b) { return F(make)(a.re - b.re, a.im - b.im); }
FUNCTION C F(multiplies)(C a, C b) { return F(make)(a.re * b.re - a.im * b.im, a.re * b.im + a.im * b.re); }
FUNCTION C F(multiplies_real)(C a, R b) { return F(make)(a.re * b, a.im * b); }
FUNCTION C F(divides_real)(C a, R b) { return F(make)(a.re / b, a.im / b); }

// Scaled by the larger part of the divisor, so that no square overflows.
FUNCTION C F(divides)(C a, C b) {
    if (b.im == 0)
        return F(divides_real)(a, b.re);
    if (fabs(b.re) >= fabs(b.im)) {
        const R ratio = b.im / b.re;
        return F(divides_real)(F(make)(a.re + a.im * ratio, a.im - a.re * ratio), b.re + b.im * ratio);
    }
    const R ratio = b.re / b.im;
    return F(divides_real)(F(make)(a.re * ratio + a.im, a.im * ratio - a.re), b.re * ratio + b.im);
}

FUNCTION C F(exp)(C a) {
    const R length = exp(a.re);
    return a.im == 0 ? F(make)(length, a.im) : F(make)(length * cos(a.im), length * sin(a.im));
}
FUNCTION C F(log)(C a) { return F(make)(log(F(abs)(a)), F(arg)(a)); }
FUNCTION C F(log10)(C a) { return F(divides_real)(F(log)(a), log((R)10)); }
FUNCTION C F(pow)(C a, C b) {
    if (a.re == 0 && a.im == 0)
        return F(make)(b.re == 0 && b.im == 0 ? 1 : 0, 0);
    return F(exp)(F(multiplies)(b, F(log)(a)));
}
FUNCTION C F(sqrt)(C a) {
    if (a.re == 0 && a.im == 0)
        return F(make)(0, a.im);
    const R large = sqrt(fabs(a.re) / 2 + F(abs)(a) / 2), small = fabs(a.im) / (2 * large);
    return a.re >= 0 ? F(make)(large, copysign(small, a.im)) : F(make)(small, copysign(large, a.im));
}
FUNCTION C F(sinh)(C a) { return F(make)(sinh(a.re) * cos(a.im), cosh(a.re) * sin(a.im)); }
FUNCTION C F(cosh)(C a) { return F(make)(cosh(a.re) * cos(a.im), sinh(a.re) * sin(a.im)); }
FUNCTION C F(tanh)(C a) {
    const R real = tanh(a.re), imaginary = tan(a.im);
    return F(divides)(F(make)(real, imaginary), F(make)(1, real * imaginary));
}

// The circular functions are the hyperbolic ones turned by a right angle.
FUNCTION C F(times_i)(C a) { return F(make)(-a.im, a.re); }
FUNCTION C F(over_i)(C a) { return F(make)(a.im, -a.re); }
FUNCTION C F(sin)(C a) { return F(over_i)(F(sinh)(F(times_i)(a))); }
FUNCTION C F(cos)(C a) { return F(cosh)(F(times_i)(a)); }
FUNCTION C F(tan)(C a) { return F(over_i)(F(tanh)(F(times_i)(a))); }

// The inverses go through square roots of 1 - a and a + 1, which keeps the branch cuts and avoids cancellation.
FUNCTION C F(asin)(C a) {
    const C p = F(sqrt)(F(make)(1 - a.re, -a.im)), q = F(sqrt)(F(make)(1 + a.re, a.im));
    return F(make)(atan2(a.re, p.re * q.re - p.im * q.im), asinh(p.re * q.im - p.im * q.re));
}
FUNCTION C F(acos)(C a) {
    const C p = F(sqrt)(F(make)(1 - a.re, -a.im)), q = F(sqrt)(F(make)(1 + a.re, a.im));
    return F(make)(2 * atan2(p.re, q.re), asinh(q.re * p.im - q.im * p.re));
}
FUNCTION C F(acosh)(C a) {
    const C p = F(sqrt)(F(make)(a.re - 1, a.im)), q = F(sqrt)(F(make)(a.re + 1, a.im));
    return F(make)(asinh(p.re * q.re + p.im * q.im), 2 * atan2(p.im, q.re));
}
FUNCTION C F(atanh)(C a) {
    const R size = fabs(a.re), rest = 1 - size;
    return F(make)(copysign(log1p(4 * size / (rest * rest + a.im * a.im)) / 4, a.re),
                   atan2(2 * a.im, rest * (1 + size) - a.im * a.im) / 2);
}
FUNCTION C F(asinh)(C a) { return F(over_i)(F(asin)(F(times_i)(a))); }
FUNCTION C F(atan)(C a) { return F(over_i)(F(atanh)(F(times_i)(a))); }
)";

} // namespace ferry::detail

#endif
