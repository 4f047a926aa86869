#include <ferry/device_vector.hpp>
#include <support/cases.hpp>

FERRY_DEVICE_TEST_IF(migration_keeps_the_elements, !ferry::test::on_host(ctx)) {
    ferry::device_vector<int> v({1, 2, 3}, ctx);
    v.migrate(ferry::host_context());
    BOOST_CHECK((v.to_host() == std::vector<int>{1, 2, 3}));
}
