// Each macro turns on one mistake, which must meet a static_assert that says what to write instead.

#include <ferry/ferry.hpp>

#ifdef FORGETS_UBLAS
#include <boost/numeric/ublas/vector.hpp>
boost::numeric::ublas::vector<double, ferry::device_vector<double>> forgotten;
#endif

void mistake([[maybe_unused]] ferry::device_vector<float>& x) {
#ifdef BRANCHES
    ferry::transform(x, x, [](auto v) { return v > 0 ? v : v; });
#endif
#ifdef WHERE_ON_BOOL
    x = where(x == x, x, 0.0F);
#endif
}
