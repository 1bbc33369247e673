#!/bin/bash
# make install, make uninstall and make deb.
# first compiler only
# shellcheck source=../_checks.sh
. "$ROOT/tests/scripts/_checks.sh"

build=$(dirname "$HONE")
make -s -C "$ROOT" -o "$build/hone" BUILD="$build" install DESTDIR="$PWD/staged" PREFIX=/opt/hone
mv staged moved
prints "^$PWD/moved/opt/hone/lib/hone/include$" moved/opt/hone/bin/hone -print-file-name=include
moved/opt/hone/bin/x86_64-linux-gnu-hone -O2 "$ROOT/examples/hello.c" -o hello
equal 'Hello, world!' "$(./hello)"
make -s -C "$ROOT" uninstall DESTDIR="$PWD/moved" PREFIX=/opt/hone
equal '' "$(find moved ! -type d)"

make -s -C "$ROOT" -o "$build/hone" BUILD="$build" install DESTDIR="$PWD/tree" PREFIX=/usr
"$ROOT/packaging/make-deb" tree .
prints 'usr/lib/distcc/hone -> ' dpkg-deb -c hone_*.deb
prints 'man1/hone\.1\.gz' dpkg-deb -c hone_*.deb
dpkg-deb -x hone_*.deb unpacked
unpacked/usr/bin/hone -O2 "$ROOT/examples/mandelbrot.c" -o mandelbrot
prints '@@@@' ./mandelbrot
