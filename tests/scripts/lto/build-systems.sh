#!/bin/bash
# CMake's INTERPROCEDURAL_OPTIMIZATION and Meson's b_lto optimize across a static library.
# first compiler only
# shellcheck source=../_checks.sh
. "$ROOT/tests/scripts/_checks.sh"

write_sources
export CC=$HONE
cat > CMakeLists.txt << 'END'
cmake_minimum_required(VERSION 3.16)
project(answer C)
include(CheckIPOSupported)
check_ipo_supported()
set(CMAKE_INTERPROCEDURAL_OPTIMIZATION ON)
add_library(answer STATIC answer.c)
add_executable(main main.c)
target_link_libraries(main answer)
END
cat > meson.build << 'END'
project('answer', 'c', default_options: ['b_lto=true', 'b_lto_threads=2', 'buildtype=release'])
executable('main', 'main.c', link_with: static_library('answer', 'answer.c'))
END
cmake -B with-cmake -G Ninja -DCMAKE_BUILD_TYPE=Release > log
meson setup with-meson > log
prints "COMPILER_AR:FILEPATH=$(dirname "$HONE")/gcc-ar" cat with-cmake/CMakeCache.txt
for folder in with-cmake with-meson; do
    ninja -C $folder > log
    equal 42 "$($folder/main)"
    lacks ' answer$' nm $folder/main
done
