#!/bin/bash
# Autoconf, Automake and libtool take hone for a GNU compiler, and make a shared library with it.
# first compiler only
# shellcheck source=../_checks.sh
. "$ROOT/tests/scripts/_checks.sh"

write_sources
cat > configure.ac <<'SOURCE'
AC_INIT([answer], [1])
AM_INIT_AUTOMAKE([foreign])
AC_PROG_CC
LT_INIT
AC_CHECK_FUNCS([strdup no_such_function])
AC_CHECK_HEADERS([no_such_header.h])
AC_CHECK_SIZEOF([long])
AC_OPENMP
AC_CONFIG_FILES([Makefile])
AC_OUTPUT
SOURCE
cat > Makefile.am <<'SOURCE'
lib_LTLIBRARIES = libanswer.la
libanswer_la_SOURCES = answer.c
bin_PROGRAMS = main
main_LDADD = libanswer.la
SOURCE
autoreconf -i 2> /dev/null
./configure CC="$HONE" > answers
for answer in 'supports GNU C... yes' 'dependency style of .*... gcc3' 'for strdup... yes' 'no_such_function... no' \
    'no_such_header.h... no' 'size of long... 8' 'OpenMP... unsupported' 'whether to build shared libraries... yes'; do
    prints "$answer" cat answers
done
make -s
equal 42 "$(./main)"
[ -f .libs/libanswer.so ]
