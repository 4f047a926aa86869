// Long random sequences of every operation, against std::vector.

#include <support/checks.hpp>

#include <array>
#include <optional>

using namespace ferry;
using namespace ferry::test;

namespace {

/// 12 bytes, so that some elements straddle two blocks of the host copy.
using element = std::array<int, 3>;

template <class Storage>
class model_run {
public:
    model_run(const context<Storage>& ctx, unsigned seed) : random_(seed), v_(ctx), twin_(ctx) {}

    /// Whether everything that is held still agrees with the model after one more operation.
    bool step() {
        const std::size_t kind = below(20);
        if (kind < 3 || model_.empty())
            change_size();
        else if (kind < 9)
            write_elements();
        else if (kind < 15)
            write_in_bulk();
        else
            change_loans();
        return held_things_agree() && (below(8) != 0 || all_agrees());
    }

    bool all_agrees() { return below(2) == 0 ? holds(v_, model_) : v_.to_host() == model_; }

private:
    using vector = device_vector<element, Storage>;

    struct part {
        std::size_t first;
        std::size_t count;
    };

    std::size_t below(std::size_t limit) { return random_() % limit; }
    element fresh() { return ++serial_, element{serial_, -serial_, 7}; }

    /// Within a block, over a few, or too long to count as small work.
    std::size_t length() { return below(std::array<std::size_t, 3>{5, 900, 9000}[below(3)]); }

    part some_part() {
        if (below(5) == 0)
            return {0, model_.size()};
        const std::size_t count = std::min(length(), model_.size());
        return {below(model_.size() - count + 1), count};
    }

    std::vector<element> fresh(std::size_t count) {
        std::vector<element> result(count);
        for (element& one : result)
            one = fresh();
        return result;
    }

    template <class Change>
    void both(const Change& change) {
        change(model_);
        change(v_);
    }

    void drop_everything_held() {
        pending_ = event();
        writer_.reset();
        reader_.reset();
        iterator_.reset();
        lent_ = nullptr;
    }

    void change_size() {
        drop_everything_held();
        const part p = some_part();
        const auto at = static_cast<std::ptrdiff_t>(p.first);
        const auto end = at + static_cast<std::ptrdiff_t>(p.count);
        const element value = fresh();
        const std::size_t count = length();
        switch (below(model_.size() > 20'000 ? 3 : 13)) {
        case 0:
            return both([&](auto& x) { x.erase(x.begin() + at, x.begin() + end); });
        case 1:
            return both([&](auto& x) { x.resize(count); });
        case 2:
            return both([&](auto& x) { x.assign(count, value); });
        case 3:
            return both([&](auto& x) { x.insert(x.begin() + at, count, value); });
        case 4:
            return both([&](auto& x) { x.push_back(value); });
        case 5:
            return both([&](auto& x) { x.clear(), x.resize(count); });
        case 6:
            return both([&](auto& x) { x.reserve(x.size() + count); });
        case 7:
            return both([&](auto& x) { x.shrink_to_fit(); });
        case 8: {
            const std::vector<element> copied(model_.begin() + at, model_.begin() + end);
            model_.insert(model_.begin() + at / 2, copied.begin(), copied.end());
            v_.insert(v_.begin() + at / 2, v_.begin() + at, v_.begin() + end);
            return;
        }
        case 9:
            in_flight_ = model_ = fresh(count);
            pending_ = v_.from_host_async(in_flight_);
            return;
        case 10:
            twin_ = v_;
            return v_.swap(twin_);
        case 11:
            model_.resize(model_.size() + count, value);
            v_.resize(model_.size(), no_init);
            return v_.subspan(model_.size() - count, count).fill(value);
        default:
            return travel();
        }
    }

    void travel() {
        const any_context home = v_.get_context();
        auto away = migrate(std::move(v_), devices()[below(devices().size())]);
        if (!model_.empty())
            away.back() = model_.back() = fresh();
        v_ = migrate(std::move(away), home.as<Storage>());
    }

    void write_elements() {
        for (std::size_t n = below(6); n != 0; --n) {
            const std::size_t door = below(4);
            const std::size_t i = below(model_.size());
            if (door == 0 && writer_ && !writer_->empty())
                (*writer_)[i % writer_->size()] = model_[writer_first_ + i % writer_->size()] = fresh();
            else if (door == 1 && lent_ != nullptr && lent_writable_)
                lent_[i] = model_[i] = fresh();
            else if (door == 2 && iterator_)
                **iterator_ = model_[index_of_iterator()] = fresh();
            else
                v_[i] = model_[i] = fresh();
        }
    }

    void write_in_bulk() {
        const part p = some_part();
        const auto span = v_.subspan(p.first, p.count);
        const std::vector<element> values = fresh(p.count);
        const auto expect = [&](const element* first) { std::copy_n(first, p.count, model_.data() + p.first); };
        switch (below(7)) {
        case 0: {
            const std::vector<element> same(p.count, fresh());
            span.fill(p.count != 0 ? same[0] : element{});
            return expect(same.data());
        }
        case 1:
            span.from_host(values);
            return expect(values.data());
        case 2:
            span = vector(values, v_.get_context());
            return expect(values.data());
        case 3: {
            const std::size_t from = below(model_.size() - p.count + 1);
            span = v_.subspan(from, p.count);
            return expect(std::vector<element>(model_).data() + from);
        }
        case 4:
            span.slice(0, 3, p.count / 3) = vector(values, v_.get_context()).subspan(0, p.count / 3);
            for (std::size_t i = 0; i < p.count / 3; ++i)
                model_[p.first + 3 * i] = values[i];
            return;
        case 5:
            pending_.wait();
            in_flight_ = values;
            pending_ = span.from_host_async(in_flight_);
            return expect(values.data());
        default:
            if (writer_ || reader_ || p.count == 0)
                return;
            to_device(v_);
            lent_ = nullptr;
            const detail::loan loan(detail::region_of(span), detail::side::device, true, "device_view");
            v_.get_context().native_queue().write(loan.start(), values.data(), p.count * sizeof(element));
            return expect(values.data());
        }
    }

    void change_loans() {
        const part p = some_part();
        switch (below(8)) {
        case 0:
            writer_first_ = p.first;
            writer_.emplace(host_view(v_.subspan(p.first, p.count)));
            return;
        case 1:
            reader_first_ = p.first;
            reader_.emplace(host_view(std::as_const(v_).subspan(p.first, p.count)));
            return;
        case 2:
            lent_writable_ = below(2) == 0;
            lent_ = reinterpret_cast<element*>(detail::region_of(v_).owner->lend_open_ended(lent_writable_, "a test"));
            return;
        case 3:
            iterator_ = v_.begin() + static_cast<std::ptrdiff_t>(below(model_.size()));
            return;
        case 4:
            return writer_.reset();
        case 5:
            return reader_.reset();
        case 6: {
            // A write straight after must not reach a download that is still under way.
            const std::vector<element> before = model_;
            std::vector<element> seen;
            event done = v_.to_host_async(seen);
            write_in_bulk();
            done.wait();
            download_was_right_ = seen == before;
            return;
        }
        default:
            lent_ = nullptr;
            return to_device(v_);
        }
    }

    std::size_t index_of_iterator() { return static_cast<std::size_t>(*iterator_ - v_.begin()); }

    bool shows(const element* memory, std::size_t first, std::size_t count) const {
        return count == 0 || std::memcmp(memory, &model_[first], count * sizeof(element)) == 0;
    }

    bool held_things_agree() {
        const std::size_t i = below(2 * model_.size() + 1);
        return v_.size() == model_.size() && download_was_right_ && (i >= model_.size() || v_[i] == model_[i]) &&
               (!iterator_ || **iterator_ == model_[index_of_iterator()]) &&
               (!writer_ || shows(writer_->data(), writer_first_, writer_->size())) &&
               (!reader_ || shows(reader_->data(), reader_first_, reader_->size())) &&
               (lent_ == nullptr || shows(lent_, 0, model_.size()));
    }

    std::mt19937 random_;
    int serial_ = 0;
    std::vector<element> model_;
    std::vector<element> in_flight_;
    vector v_;
    vector twin_;
    event pending_;
    std::optional<host_range<element>> writer_;
    std::optional<host_range<const element>> reader_;
    std::optional<typename vector::iterator> iterator_;
    std::size_t writer_first_ = 0;
    std::size_t reader_first_ = 0;
    element* lent_ = nullptr;
    bool lent_writable_ = false;
    bool download_was_right_ = true;
};

} // namespace

FERRY_STORAGE_TEST(random_operations_match_std_vector) {
    for (unsigned seed = 0; seed < (huge() ? 40U : 6U); ++seed) {
        model_run<Storage> run(ctx, seed);
        int step = 0;
        while (step < 1000 && run.step())
            ++step;
        BOOST_REQUIRE_MESSAGE(step == 1000 && run.all_agrees(), "seed " << seed << " differs at step " << step);
    }
}
