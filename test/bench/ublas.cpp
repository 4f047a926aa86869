// uBLAS and Odeint on the devices.

#include "ublas_storage.hpp"

namespace ferry::bench {

FERRY_BENCH(ublas_on_devices) {
    if (!ctx.is<host_storage>())
        ferry_ublas_rows<any_storage>(ctx);
}

} // namespace ferry::bench
