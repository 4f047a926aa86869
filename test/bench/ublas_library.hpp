#ifndef FERRY_TEST_BENCH_UBLAS_LIBRARY_HPP
#define FERRY_TEST_BENCH_UBLAS_LIBRARY_HPP

// uBLAS itself as a library of ublas.hpp. Each storage has a file of its own, as it would in a program: a compiler
// stops inlining when one file grows too much.

#include "ublas.hpp"

#include <benchmark/benchmark.h>
#include <boost/numeric/odeint/util/ublas_wrapper.hpp>
#include <boost/numeric/ublas/matrix_proxy.hpp>
#include <boost/numeric/ublas/matrix_sparse.hpp>
#include <boost/numeric/ublas/operation.hpp>
#include <boost/numeric/ublas/vector_proxy.hpp>

namespace ferry::bench {

namespace ublas = boost::numeric::ublas;

/// `Home` has `array<T>`, `place(container)`, `settle(container)`, `to_host(v)`, `wait()` and a `reporter`'s members.
template <class Home>
struct with_ublas : Home {
    using range = ublas::range;
    using slice = ublas::slice;
    using array = typename Home::template array<double>;
    using vector_type = ublas::vector<double, array>;

    vector_type vector(const std::vector<double>& values) const { return filled(vector_type(values.size()), values); }
    vector_type state(std::size_t count) const { return vector(std::vector<double>(count, 1.0)); }

    template <bool ByRows>
    auto matrix(std::size_t side, const std::vector<double>& values) const {
        using layout = std::conditional_t<ByRows, ublas::row_major, ublas::column_major>;
        return filled(ublas::matrix<double, layout, array>(side, side), values);
    }

    auto sparse(const banded& band) const {
        const std::size_t side = band.starts.size() - 1;
        ublas::compressed_matrix<double, ublas::row_major, 0, typename Home::template array<std::size_t>, array> m(
            side, side, band.values.size());
        this->place(m);
        for (std::size_t row = 0; row < side; ++row)
            for (std::size_t k = band.starts[row]; k < band.starts[row + 1]; ++k)
                m.push_back(row, band.columns[k], band.values[k]);
        this->settle(m);
        return m;
    }

    template <class Target>
    static auto direct(Target& target) {
        return noalias(target);
    }
    /// Stock uBLAS's `prod` is many times slower at this.
    template <class Sparse>
    static void sparse_prod(const Sparse& a, const vector_type& x, vector_type& y) {
        axpy_prod(a, x, y);
    }
    template <class Matrix>
    static void outer(Matrix& c, const vector_type& x) {
        c = outer_prod(x, x);
    }
    template <class Matrix>
    std::vector<double> rows_of(const Matrix& m) const {
        return this->to_host(m);
    }
    double last(const vector_type& x) const { return this->to_host(x).back(); }
    void finish() const {
        benchmark::ClobberMemory();
        this->wait();
    }

    void short_rows() const {
        ublas_rows<with_ublas> rows(*this);
        for (const std::size_t n : {3U, 1001U})
            rows.vectors(n);
        for (const std::size_t n : {3U, 31U}) {
            rows.matrices(n);
            rows.matrix_product(n);
        }
        odeint_rows(*this, 3, &decay);
        vector_type v = state(4001);
        const auto loop = [&v] {
            for (std::size_t i = 0; i < v.size(); ++i)
                v(i) = 0.5 * v(i) + 1;
            benchmark::ClobberMemory();
        };
        this->report("uBLAS v(i) loop, each", {loop, [&] { return last(v) > 1.5; }, {}, v.size()});
    }

    void large_rows() const {
        ublas_rows<with_ublas>(*this).large();
        odeint_rows(*this, unknowns, &decay);
    }

private:
    static void decay(const vector_type& x, vector_type& slope, double) { noalias(slope) = -x; }

    /// Element by element, as programs fill them.
    template <class Container>
    Container filled(Container made, const std::vector<double>& values) const {
        this->place(made);
        std::copy(values.begin(), values.end(), made.data().begin());
        this->settle(made);
        return made;
    }
};

} // namespace ferry::bench

#endif
