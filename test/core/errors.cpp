#include <ferry/core/error.hpp>
#include <support/cases.hpp>

BOOST_AUTO_TEST_SUITE(general)

BOOST_AUTO_TEST_CASE(a_message_names_the_library) { BOOST_TEST(ferry::error("x").what() == std::string("ferry: x")); }

BOOST_AUTO_TEST_SUITE_END()
