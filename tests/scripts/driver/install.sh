#!/bin/bash
# make install, make uninstall and make deb.
# first compiler only
# shellcheck source=../_checks.sh
. "$ROOT/tests/scripts/_checks.sh"

build=$(dirname "$HONE")
install_hone() {
    make -s -C "$ROOT" -o "$build/hone" -o library BUILD="$build" install "$@"
}

install_hone DESTDIR="$PWD/staged" PREFIX=/opt/hone
mv staged moved
prints "^$PWD/moved/opt/hone/lib/hone/include$" moved/opt/hone/bin/hone -print-file-name=include
moved/opt/hone/bin/x86_64-linux-gnu-hone -O2 "$ROOT/examples/hello.c" -o hello
equal 'Hello, world!' "$(./hello)"
moved/opt/hone/bin/hone -O2 -flto "$ROOT/examples/hello.c" -o hello
equal 'Hello, world!' "$(./hello)"
equal 'Hello, world!' "$(moved/opt/hone/bin/hone --run "$ROOT/examples/hello.c")"
for linking in -Bdynamic -Bstatic; do
    read -r -a flags < <(PKG_CONFIG_PATH=$PWD/moved/opt/hone/lib/pkgconfig pkg-config --cflags --libs hone)
    gcc "$ROOT/examples/expression.c" -Wl,$linking "${flags[@]}" -Wl,-Bdynamic -o expression
    equal $'9\t30' "$(./expression 'sqrt(x) * gain' 9)"
done
make -s -C "$ROOT" uninstall DESTDIR="$PWD/moved" PREFIX=/opt/hone
equal '' "$(find moved ! -type d)"

install_hone DESTDIR="$PWD/tree" PREFIX=/usr
"$ROOT/packaging/make-deb" tree .
prints 'usr/lib/distcc/hone -> ' dpkg-deb -c hone_*.deb
prints 'man1/hone\.1\.gz' dpkg-deb -c hone_*.deb
prints 'usr/lib/libhone\.so\.0$' dpkg-deb -c hone_*.deb
dpkg-deb -x hone_*.deb unpacked
unpacked/usr/bin/hone -O2 -flto "$ROOT/examples/mandelbrot.c" -o mandelbrot
prints '@@@@' ./mandelbrot
prints '@@@@' unpacked/usr/bin/hone --run "$ROOT/examples/mandelbrot.c"
