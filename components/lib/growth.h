/* Arrays from malloc that grow by an item at a time. */
#ifndef SHOAL_LIB_GROWTH_H
#define SHOAL_LIB_GROWTH_H

#include <stdlib.h>

/* The array with room for one item more than `count`, or NULL if memory is short, which leaves it as it was. */
static inline void *with_room(void *items, size_t count, size_t size)
{
    return count & (count - 1) ? items : realloc(items, (2 * count + 1) * size);
}

#endif
