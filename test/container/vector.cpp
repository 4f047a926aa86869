#include <ferry/device_vector.hpp>
#include <support/cases.hpp>

FERRY_STORAGE_TEST(a_vector_holds_its_elements) {
    const ferry::device_vector<int, Storage> v({1, 2, 3}, ctx);
    BOOST_CHECK((v.to_host() == std::vector<int>{1, 2, 3}));
}
