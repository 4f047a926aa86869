#include "ublas_world.hpp"

#ifdef FERRY_TEST_SERIALIZATION

#include <boost/archive/text_iarchive.hpp>
#include <boost/archive/text_oarchive.hpp>

#include <sstream>

using namespace ferry;
using namespace ferry::test;

FERRY_DEVICE_TEST(archives_are_interchangeable_with_stock_ublas) {
    const auto saved = [](const auto& v, const auto& m) {
        std::stringstream text;
        boost::archive::text_oarchive(text) << v << m;
        return text;
    };
    const auto v = random_vector<double>(50, 1);
    const auto m = random_matrix<double>(3, 4, 2);
    ferry_vector<double> x(ctx);
    ferry_matrix<double> y(ctx);
    std::stringstream stock = saved(v, m);
    boost::archive::text_iarchive(stock) >> x >> y;
    BOOST_TEST((matches(x, v) && matches(y, m) && y.size1() == 3 && x.get_context() == ctx));
    BOOST_TEST(saved(x, y).str() == stock.str());
}

#else

constexpr bool has_boost_serialization = false;
FERRY_DEVICE_TEST_IF(archives_are_interchangeable_with_stock_ublas, has_boost_serialization) {}

#endif
