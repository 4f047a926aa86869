#include <ferry/core/team_ledger.hpp>

#include <support/cases.hpp>

using namespace std::chrono_literals;

BOOST_AUTO_TEST_SUITE(general)

BOOST_AUTO_TEST_CASE(teams_shrink_while_they_lose_time_and_then_grow_back) {
    ferry::detail::team_ledger ledger;
    const auto now = ferry::detail::team_ledger::clock::now();
    for (int job = 0; job < 1000; ++job)
        ledger.enter(-100us, now);
    ledger.enter(-6ms, now);
    BOOST_TEST(ledger.allowed(16, now) == 16U);
    for (const unsigned left : {8U, 4U, 2U, 1U, 1U}) {
        ledger.enter(-6ms, now);
        BOOST_TEST(ledger.allowed(16, now) == left);
    }
    BOOST_TEST(ledger.allowed(16, now + 100ms) == 1U);
    BOOST_TEST(ledger.allowed(16, now + 220ms) == 2U);
    BOOST_TEST(ledger.allowed(16, now + 1s) == 16U);
    ledger.enter(1s, now + 1s);
    ledger.enter(-6ms, now + 1s);
    BOOST_TEST(ledger.allowed(16, now + 1s) == 16U);
}

BOOST_AUTO_TEST_SUITE_END()
