#ifndef FERRY_MEMORY_LOAN_BOOK_HPP
#define FERRY_MEMORY_LOAN_BOOK_HPP

#include <ferry/core/numeric.hpp>

#include <algorithm>
#include <list>

namespace ferry::detail {

enum class side { host, device };

struct loan_terms {
    extent bytes;
    side where;
    bool writable;
    bool open_ended;     ///< It has no scope, and ends when it is recalled.
    bool shared = false; ///< Another library holds it, and may end it on any thread and after the vector has gone.
};

/// The loans that one buffer has made. mirror.hpp says what they oblige it to do. It locks around every member.
class loan_book {
public:
    using ticket = std::list<loan_terms>::const_iterator;

    ticket add(const loan_terms& terms) { return loans_.insert(loans_.end(), terms); }

    loan_terms remove(ticket loan) {
        const loan_terms terms = *loan;
        loans_.erase(loan);
        return terms;
    }

    ticket begin() const { return loans_.begin(); }
    ticket end() const { return loans_.end(); }
    bool empty() const { return loans_.empty(); }

    bool any_to(side where) const {
        return std::any_of(begin(), end(), [&](const loan_terms& loan) { return loan.where == where; });
    }

    bool any_scoped() const {
        return std::any_of(begin(), end(), [](const loan_terms& loan) { return !loan.open_ended; });
    }

    bool any_view() const {
        return std::any_of(begin(), end(), [](const loan_terms& loan) { return !loan.open_ended && !loan.shared; });
    }

    /// A loan that cannot be honoured beside this one, or `end()`. Both sides can be lent only for reading.
    ticket conflict_with(const loan_terms& terms) const {
        return std::find_if(begin(), end(), [&](const loan_terms& other) {
            return other.where != terms.where && (other.writable || terms.writable);
        });
    }

private:
    std::list<loan_terms> loans_;
};

} // namespace ferry::detail

#endif
