# SHOAL_PACKAGE(PREFIX, PKG-CONFIG-MODULE, DEBIAN-PACKAGE)
# A required library that has a pkg-config file. Sets PREFIX_CFLAGS and PREFIX_LIBS.
AC_DEFUN([SHOAL_PACKAGE], [
  PKG_CHECK_MODULES([$1], [$2], [], [AC_MSG_ERROR([$2 is missing; on Debian, install $3])])
])

# SHOAL_LIBRARY(PREFIX, HEADER, LIBRARY, FUNCTION, DEBIAN-PACKAGE)
# A required library that may have none. Sets PREFIX_LIBS.
AC_DEFUN([SHOAL_LIBRARY], [
  AC_CHECK_HEADER([$2], [], [AC_MSG_ERROR([$2 is missing; on Debian, install $5])])
  AC_CHECK_LIB([$3], [$4], [AC_SUBST([$1_LIBS], [-l$3])], [AC_MSG_ERROR([lib$3 is missing; on Debian, install $5])])
])
