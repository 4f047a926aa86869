# shellcheck shell=bash
# The set-up that the `run` scripts share. They source this file.

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
build=${FERRY_BUILD_DIR:-$root/build}

# Installs Debian packages. Each argument is PACKAGE, or PACKAGE=COMMAND where any such command will do.
require() {
    local wanted missing=() admin=()
    for wanted; do
        [[ $wanted == *=* ]] && command -v "${wanted#*=}" >/dev/null && continue
        [[ $(dpkg-query -W -f '${Status}' "${wanted%=*}" 2>/dev/null) == *"ok installed" ]] || missing+=("${wanted%=*}")
    done
    ((${#missing[@]})) || return 0
    if ! command -v apt-get >/dev/null; then
        echo "Not Debian or Ubuntu, so going on without checking for: ${missing[*]}" >&2
        return 0
    fi
    ((EUID == 0)) || admin=(sudo)
    echo "Installing ${missing[*]}" >&2
    "${admin[@]}" apt-get update -qq >&2
    "${admin[@]}" env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends "${missing[@]}" >&2
}

require_mpi() { require libopenmpi-dev=mpicxx openmpi-bin=mpiexec; }

# What every build needs.
require_basics() {
    require g++="${CXX:-g++}" cmake=cmake ninja-build=ninja libboost-dev ocl-icd-opencl-dev
    compgen -G '/etc/OpenCL/vendors/*.icd' >/dev/null || require pocl-opencl-icd
}

# Installs what is missing, and configures $build with any further arguments.
configure() {
    require_basics
    if (($#)) || [[ ! -e $build/build.ninja ]]; then
        cmake -S "$root" -B "$build" -G Ninja "$@" >&2
    fi
}

compile() {
    cmake --build "$build" --parallel "${CMAKE_BUILD_PARALLEL_LEVEL:-$(nproc)}" --target "$@" >&2
}
