/* A cell kernel's tile on a device is one cell, which its compiler must know early if the kernel's rows are to stay in
 * registers. */
#ifndef SHOAL_DETAIL_TILE_SIZE_H
#define SHOAL_DETAIL_TILE_SIZE_H

#ifdef SHOAL_DEVICE
#define SHOAL_TILE_NX(tile) 1
#define SHOAL_TILE_NY(tile) 1
#else
#define SHOAL_TILE_NX(tile) ((tile)->nx)
#define SHOAL_TILE_NY(tile) ((tile)->ny)
#endif

#endif
