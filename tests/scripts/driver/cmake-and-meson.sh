#!/bin/bash
# CMake, with Make and with Ninja, and Meson recognize hone and track its dependencies.
# first compiler only
# shellcheck source=../_checks.sh
. "$ROOT/tests/scripts/_checks.sh"

write_sources
export CC=$HONE
cat > CMakeLists.txt <<'SOURCE'
cmake_minimum_required(VERSION 3.16)
project(answer C)
include(CheckCCompilerFlag)
check_c_compiler_flag(-Wshadow HAS_SHADOW)
check_c_compiler_flag(-fsanitize=address HAS_SANITIZER)
find_package(Threads REQUIRED)
find_library(MATH m REQUIRED)
message(STATUS "id=${CMAKE_C_COMPILER_ID} arch=${CMAKE_LIBRARY_ARCHITECTURE} flags=${HAS_SHADOW},${HAS_SANITIZER}.")
add_library(answer SHARED answer.c)
add_executable(main main.c)
target_link_libraries(main answer Threads::Threads)
SOURCE
cat > meson.build <<'SOURCE'
project('answer', 'c', default_options: ['warning_level=3', 'werror=true', 'c_std=c11'])
cc = meson.get_compiler('c')
assert(cc.has_function('strdup') and not cc.has_function('no_such_function') and cc.sizeof('long') == 8)
assert(cc.has_argument('-Wshadow') and not cc.has_argument('-Wsuch-warning'))
executable('main', 'main.c', link_with: shared_library('answer', 'answer.c'), dependencies: cc.find_library('m'))
SOURCE

prints 'id=GNU arch=x86_64-linux-gnu flags=1,\.' cmake -B with-make -DCMAKE_BUILD_TYPE=Release
prints 'id=GNU' cmake -B with-ninja -G Ninja
prints 'C compiler for the host machine: .*"hone ' meson setup with-meson
for build in 'make -C with-make' 'ninja -C with-ninja' 'ninja -C with-meson'; do
    read -ra command <<< "$build"
    prints 'answer\.c\.o' "${command[@]}"
    equal 42 "$("${command[2]}/main")"
    lacks 'answer\.c\.o' "${command[@]}"
    touch answer.h
    prints 'answer\.c\.o' "${command[@]}"
done
