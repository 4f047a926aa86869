#include <ferry/core/small_vector.hpp>
#include <ferry/core/text.hpp>
#include <support/checks.hpp>

#include <cstdint>
#include <string>
#include <string_view>

BOOST_AUTO_TEST_SUITE(general)

BOOST_AUTO_TEST_CASE(a_small_vector_keeps_its_elements_as_it_outgrows_its_storage) {
    ferry::detail::small_vector<int, 2> list{0};
    while (list.size() < 100)
        list.push_back(list.back() + 1);
    list.reserve(1000);
    list.append({100, 101});
    EXPECT(ferry::test::ints(list.begin(), list.end()) == ferry::test::counting(102));
}

BOOST_AUTO_TEST_CASE(text_joins_strings_characters_and_integers) {
    const std::string_view part = std::string_view("views").substr(0, 4);
    EXPECT(ferry::detail::text("a", ' ', std::string("b"), part, INT64_MIN, ' ', UINT64_MAX, std::uint8_t{7}) ==
           "a bview-9223372036854775808 184467440737095516157");
    EXPECT(ferry::detail::text('\0', std::string(2, '\0')) == std::string(3, '\0'));
}

BOOST_AUTO_TEST_SUITE_END()
