# rattler-build build --recipe install/conda --channel conda-forge --output-dir ../packages
#
# It has no MPI, which must match a cluster's launcher, and no OpenCL.
package:
  name: shoal
  version: 1.1.0

source:
  - path: ../..
  # conda-forge lacks libcsv. It is one file, under the LGPL, and so becomes a shared library of this package.
  - git: ${{ env.get("LIBCSV_GIT", default="https://github.com/rgamble/libcsv") }}
    rev: b1d5212831842ee5869d99bc208a21837e4037d5
    target_directory: libcsv

build:
  script:
    - mkdir -p "$PREFIX/lib" leaflet
    - $CC $CFLAGS $LDFLAGS -shared -fPIC -Wl,-soname,libcsv.so.3 libcsv/libcsv.c -o "$PREFIX/lib/libcsv.so.3"
    - ln -s "$PREFIX/lib/libcsv.so.3" libcsv/libcsv.so
    - npm pack --silent leaflet@1.9.4
    - echo "84c65a256e50657896f54c33bd857b6849ebe94c817803be818bf32a3dde0b77  leaflet-1.9.4.tgz" | sha256sum -c
    - tar -xzf leaflet-1.9.4.tgz -C leaflet --strip-components=1
    - autoreconf -i
    - >-
      ./configure --prefix="$PREFIX" --without-mpi --without-opencl --without-metis --without-hypre
      LEAFLET="$PWD/leaflet/dist" CPPFLAGS="$CPPFLAGS -I$PWD/libcsv" LDFLAGS="$LDFLAGS -L$PWD/libcsv"
    - make -s -j "$CPU_COUNT" install

requirements:
  build:
    - ${{ compiler('c') }}
    - autoconf
    - automake
    - libtool
    - make
    - nodejs
    - pkg-config
  host:
    - eccodes
    - elfutils
    - hdf5
    - jansson
    - libconfig
    - libdeflate
    - libgdal-core
    - libiconv
    - liblapacke
    - libnetcdf
    - libpng
    - libtool
    - muparser
    - python
    - udunits2
    - zlib
    # These choose a Python and a netCDF that they have been built for.
    - netcdf4
    - xarray
  run:
    - ${{ pin_compatible('libconfig', upper_bound='x.x') }}
    - eccodes
    - libtool
    - netcdf4
    - numpy
    - pandas
    - python
    - sqlite >=3.38 # an older one, which PROJ allows, overwrites the library that GDAL needs
    - udunits2
    - xarray

tests:
  - script:
      - shoal run "$PREFIX/share/shoal/examples/tohoku.cfg" --out tohoku
      - shoal report tohoku
      - shoal export tohoku
      - python -c "import shoal; assert 1.5 < shoal.open('tohoku').stations.eta.sel(station='21418').max() < 2"
      - shoal new source rain
      - make -C rain
      - shoal components --components rain --test rain
    requirements:
      run:
        - c-compiler
        - make
        - pkg-config

about:
  summary: A simulator of tsunamis, storm surges and coastal floods
  license: BSD-3-Clause AND LGPL-2.1-or-later AND BSD-2-Clause
  license_file:
    - LICENSE
    - libcsv/COPYING
    - leaflet/LICENSE
