// uBLAS and Odeint in host_storage.

#include "ublas_storage.hpp"

namespace ferry::bench {

FERRY_BENCH(ublas_on_the_host) {
    if (ctx.is<host_storage>())
        ferry_ublas_rows<host_storage>(ctx);
}

} // namespace ferry::bench
