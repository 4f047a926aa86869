#ifndef FERRY_TEST_ADAPTORS_UBLAS_WORLD_HPP
#define FERRY_TEST_ADAPTORS_UBLAS_WORLD_HPP

// The same few uBLAS variables on stock storage and on ferry's, so that one statement can run on both.

// uBLAS would check each sparse assignment against a dense copy, which takes minutes.
#define BOOST_UBLAS_TYPE_CHECK 0

#include <ferry/ublas.hpp>

#include <support/cases.hpp>
#include <support/numbers.hpp>

#include <boost/numeric/ublas/matrix_sparse.hpp>

namespace ferry::test {

namespace ublas = boost::numeric::ublas;

template <class T, class Storage = any_storage>
using ferry_vector = ublas::vector<T, device_vector<T, Storage>>;
template <class T, class Layout = ublas::row_major, class Storage = any_storage>
using ferry_matrix = ublas::matrix<T, Layout, device_vector<T, Storage>>;
using ferry_sparse =
    ublas::compressed_matrix<double, ublas::row_major, 0, device_vector<std::size_t>, device_vector<double>>;

template <class T>
ublas::vector<T> random_vector(std::size_t count, unsigned seed) {
    ublas::vector<T> v(count);
    const auto values = random_values<T>(count, seed, 0.5, 1.5);
    std::copy(values.begin(), values.end(), v.begin());
    return v;
}

template <class T, class Layout = ublas::row_major>
ublas::matrix<T, Layout> random_matrix(std::size_t rows, std::size_t columns, unsigned seed) {
    return {rows, columns, random_vector<T>(rows * columns, seed).data()};
}

/// Whether one of ferry's containers has a stock one's elements. It takes no loan.
template <class Ours, class Stock>
boost::test_tools::predicate_result matches(const Ours& ours, const Stock& stock) {
    if (ours.elements().size() != stock.data().size())
        return false;
    return holds(
        ours.elements(), [&](std::size_t i) { return stock.data()[i]; }, 1e5);
}

template <class Vector, class RowMatrix, class ColumnMatrix, class Sparse>
struct basic_world {
    using vector = Vector;
    using matrix = RowMatrix;

    Vector u, v, w; ///< Of n elements.
    Vector few;     ///< Of as many elements as the matrices have rows.
    RowMatrix a, b;
    ColumnMatrix c;
    Sparse sparse;
    double number = 0;
};

struct stock_world : basic_world<ublas::vector<double>, ublas::matrix<double>,
                                 ublas::matrix<double, ublas::column_major>, ublas::compressed_matrix<double>> {
    static constexpr std::size_t rows = 7;

    explicit stock_world(std::size_t n) {
        u = random_vector<double>(n, 1);
        v = random_vector<double>(n, 2);
        w = random_vector<double>(n, 3);
        few = random_vector<double>(rows, 4);
        a = random_matrix<double>(rows, n, 5);
        b = random_matrix<double>(rows, n, 6);
        c = random_matrix<double>(rows, n, 7);
        sparse.resize(n, n, false);
        for (std::size_t i = 0; i + 3 < n; i += 1 + i % 2) { // Some rows are empty, the last among them.
            sparse.push_back(i, i / 2, 0.25);
            sparse.push_back(i, i + 1, -0.5);
        }
    }
};

struct ferry_world
    : basic_world<ferry_vector<double>, ferry_matrix<double>, ferry_matrix<double, ublas::column_major>, ferry_sparse> {
    ferry_world(const stock_world& model, const any_context& ctx) {
        const auto take = [&](auto& ours, const auto& stock) {
            ours.migrate(ctx);
            ours.from_host(stock);
        };
        take(u, model.u), take(v, model.v), take(w, model.w), take(few, model.few);
        take(a, model.a), take(b, model.b), take(c, model.c);
        sparse.migrate(ctx);
        sparse = model.sparse;
        to_device(sparse);
    }

    bool agrees_with(const stock_world& model) const {
        return matches(u, model.u) && matches(v, model.v) && matches(w, model.w) && matches(few, model.few) &&
               matches(a, model.a) && matches(b, model.b) && matches(c, model.c) && agrees(number, model.number, 1e5);
    }
};

} // namespace ferry::test

#endif
